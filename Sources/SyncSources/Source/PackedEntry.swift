import FoundationEssentials
import SyncCache
import SyncCore

/// The content of an entry in one block of memory.
///
/// An `Entry` and its strings take some 600 bytes even if they say very little, and one document
/// may hold 200,000 of them.
struct PackedEntry: Sendable {
  // Neither of these bytes occurs in UTF-8.
  private static let endOfField: UInt8 = 0xFF
  private static let missing: UInt8 = 0xFE

  private let bytes: [UInt8]

  /// The entry's id is not kept.
  init(_ entry: Entry) {
    let fields = [
      entry.kind.rawValue, entry.title, entry.url, entry.author, entry.text, entry.html,
      entry.imageURL, entry.details, entry.score?.description, entry.commentCount?.description,
      entry.publishedAt?.unixSeconds.description,
    ]
    var bytes: [UInt8] = []
    bytes.reserveCapacity(fields.reduce(0) { $0 + ($1?.utf8.count ?? 0) + 1 })
    for field in fields {
      if let field { bytes += field.utf8 }
      bytes.append(field == nil ? Self.missing : Self.endOfField)
    }
    self.bytes = bytes
  }

  var size: Int { Entry.fixedSize + bytes.count }

  func entry(id: String) -> Entry {
    var rest = bytes[...]
    func take() -> String? {
      let field = rest.prefix { $0 != Self.endOfField && $0 != Self.missing }
      rest = rest.dropFirst(field.count)
      return rest.popFirst() == Self.endOfField ? String(utf8: field) : nil
    }
    var entry = Entry(id: id, kind: Entry.Kind(rawValue: take() ?? ""))
    entry.title = take()
    entry.url = take()
    entry.author = take()
    entry.text = take()
    entry.html = take()
    entry.imageURL = take()
    entry.details = take() ?? entry.details
    entry.score = take().flatMap { Int($0) }
    entry.commentCount = take().flatMap { Int($0) }
    entry.publishedAt = take().flatMap { Int($0) }.map(Date.init(unixSeconds:))
    return entry
  }
}

import SyncCache
import SyncCore
import SyncHTML
import SyncHTTP

/// The config's `fields`: where an item has each column of an entry.
struct JSONFields: Sendable {
  enum Column: String, CaseIterable {
    case id
    case title
    case url
    case author
    case text
    case html
    case publishedAt = "published_at"
    case imageURL = "image_url"
    case score
    case commentCount = "comment_count"
  }

  /// Each with its fallbacks. A column that is missing here goes by its own name.
  let configured: [Column: [JSONPointer]]
  private let pointers: [Column: [JSONPointer]]
  /// The keys of an item that the pointers start at.
  private let firstSteps: Set<String>

  init(_ config: ConfigValue) throws {
    try config.members(allowed: Column.allCases.map(\.rawValue))
    var configured: [Column: [JSONPointer]] = [:]
    var pointers: [Column: [JSONPointer]] = [:]
    for column in Column.allCases {
      configured[column] = try config[column.rawValue].pointers()
      pointers[column] = configured[column] ?? [JSONPointer(steps: [column.rawValue])]
    }
    self.configured = configured
    self.pointers = pointers
    firstSteps = Set(pointers.values.joined().compactMap(\.steps.first))
  }

  var idPointers: [JSONPointer] { pointers[.id] ?? [] }

  /// Nil if it has no id, and there is no `defaultID`.
  func entry(from item: JSONSlice, base: WebURL, defaultID: String?) throws -> Entry? {
    let members = item.members(named: firstSteps)
    var taken: [ArraySlice<String>] = []
    /// A value that does not fit its column stays in the details.
    func take<Value>(_ column: Column, as convert: (JSON) -> Value?) -> Value? {
      guard let found = find(column, in: item, members: members), let value = convert(found.value)
      else { return nil }
      taken.append(found.pointer.steps[...])
      return value
    }
    func text(_ json: JSON) -> String? { json.scalarText?.trimmed.nonEmpty }
    func link(_ json: JSON) -> String? { json.string?.trimmed.nonEmpty.flatMap(base.link) }

    guard let id = take(.id, as: text) ?? defaultID else { return nil }
    var entry = Entry(id: id, kind: .item)
    entry.title = take(.title, as: text)
    entry.url = take(.url, as: link)
    entry.author = take(.author, as: text)
    entry.html = take(.html, as: text)
    entry.text = take(.text, as: text) ?? entry.html.flatMap(PlainText.from)
    entry.publishedAt = take(.publishedAt, as: LooseDate.parse)
    entry.imageURL = take(.imageURL, as: link)
    // One with a fraction is not taken, so the details still have it exactly.
    entry.score = take(.score, as: \.int) ?? find(.score, in: item, members: members)?.value.rounded
    entry.commentCount = take(.commentCount, as: \.int)
    entry.details = item.members == nil ? "{}" : try item.text(omitting: taken)
    return entry
  }

  /// The first of a column's pointers that gives neither null nor a blank string.
  private func find(
    _ column: Column, in item: JSONSlice, members: [String: JSONSlice]
  ) -> (pointer: JSONPointer, value: JSON)? {
    for pointer in pointers[column] ?? [] {
      let value = pointer.value(in: item, members: members).scalar
      if !value.isNull, value.string?.trimmed.isEmpty != true { return (pointer, value) }
    }
    return nil
  }
}

import SyncCache
import SyncCore
import SyncHTTP

/// Where a JSON document has its items, and where an item has each column of an entry.
package struct JSONMapping: Sendable {
  /// The keys of the config's `fields`.
  private enum Column: String, CaseIterable {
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

  private static let suggestionLimit = 3

  private let items: JSONPointer
  private let fields: [Column: JSONPointer]

  package init(_ config: ConfigValue) throws {
    items = try config["items"].pointer() ?? .root
    try config["fields"].members(allowed: Column.allCases.map(\.rawValue))
    var fields: [Column: JSONPointer] = [:]
    for column in Column.allCases {
      let configured = try config["fields"][column.rawValue].pointer()
      fields[column] = configured ?? JSONPointer(steps: [column.rawValue])
    }
    self.fields = fields
  }

  /// One item without an id makes the whole reply invalid, since it is then probably not the
  /// expected document.
  package func entries(in json: JSON, base: WebURL) throws -> [Entry] {
    guard let elements = items.value(in: json).array else { throw missingItems(in: json) }
    try Batch.check(count: elements.count)
    return try elements.enumerated().map { index, item in
      guard let entry = entry(from: item, base: base) else { throw missingID(inItem: index + 1) }
      return entry
    }
  }

  private func entry(from item: JSON, base: WebURL) -> Entry? {
    var details = item
    /// A value that does not fit its column stays in the details.
    func take<Value>(_ column: Column, as convert: (JSON) -> Value?) -> Value? {
      guard let pointer = fields[column] else { return nil }
      guard let value = convert(pointer.value(in: item)) else { return nil }
      details = pointer.removed(from: details)
      return value
    }
    func text(_ json: JSON) -> String? { json.scalarText?.trimmed.nonEmpty }
    func link(_ json: JSON) -> String? { json.string?.trimmed.nonEmpty.flatMap(base.link) }

    guard let id = take(.id, as: text) else { return nil }
    var entry = Entry(id: id, kind: .item)
    entry.title = take(.title, as: text)
    entry.url = take(.url, as: link)
    entry.author = take(.author, as: text)
    entry.html = take(.html, as: text)
    entry.text = take(.text, as: text) ?? entry.html.flatMap(PlainText.from)
    entry.publishedAt = take(.publishedAt, as: LooseDate.parse)
    entry.imageURL = take(.imageURL, as: link)
    entry.score = take(.score, as: \.int)
    entry.commentCount = take(.commentCount, as: \.int)
    entry.details = details.members == nil ? "{}" : details.text
    return entry
  }

  private func missingItems(in json: JSON) -> Failure {
    let place = items.text.nonEmpty ?? "the root"
    let problem = "no array of items at \(place)"
    let members = json.members ?? []
    let arrays = members.filter { $0.value.array != nil }
    if arrays.isEmpty { return .invalidData(problem) }
    let pointers = arrays.prefix(Self.suggestionLimit).map { ("/" + $0.key).quoted }
    return .invalidData("\(problem); set \"items\" to \(pointers.joined(separator: " or "))?")
  }

  private func missingID(inItem number: Int) -> Failure {
    let place = fields[.id]?.text ?? ""
    return .invalidData("item \(number) has no string or number at \(place) (fields.id)")
  }
}

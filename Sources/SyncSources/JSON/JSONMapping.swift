import SyncCache
import SyncCore
import SyncHTTP

/// Where a JSON document has its items, and where an item has each column of an entry.
package struct JSONMapping: Sendable {
  private static let columns = [
    "id", "title", "url", "author", "text", "html", "published_at", "image_url", "score",
    "comment_count",
  ]

  private let items: JSONPointer
  private let fields: [String: JSONPointer]

  package init(_ config: ConfigValue) throws {
    items = try config["items"].pointer() ?? .root
    try config["fields"].members(allowed: Self.columns)
    fields = try Self.columns.reduce(into: [:]) { fields, column in
      fields[column] = try config["fields"][column].pointer() ?? JSONPointer(steps: [column])
    }
  }

  /// One item without an id makes the whole reply invalid, since it is then probably not the expected document.
  package func entries(in json: JSON, base: WebURL) throws -> [Entry] {
    guard let elements = items.value(in: json).array else {
      let arrays =
        json.members?.filter { $0.value.array != nil }.prefix(3).map { ("/" + $0.key).quoted } ?? []
      let hint = arrays.isEmpty ? "" : "; set \"items\" to \(arrays.joined(separator: " or "))?"
      throw Failure.invalidData("no array of items at \(items.text.nonEmpty ?? "the root")\(hint)")
    }
    try Batch.check(count: elements.count)
    return try elements.enumerated().map { index, item in
      guard let entry = entry(from: item, base: base) else {
        throw Failure.invalidData(
          "item \(index + 1) has no string or number at \(fields["id"]?.text ?? "") (fields.id)")
      }
      return entry
    }
  }

  private func entry(from item: JSON, base: WebURL) -> Entry? {
    var rest = item
    /// A value that does not fit its column stays in the details.
    func take<Value>(_ column: String, _ convert: (JSON) -> Value?) -> Value? {
      guard let pointer = fields[column], let value = convert(pointer.value(in: item)) else {
        return nil
      }
      rest = pointer.removed(from: rest)
      return value
    }
    func text(_ json: JSON) -> String? { json.scalarText?.trimmed.nonEmpty }

    guard let id = take("id", text) else { return nil }
    var entry = Entry(id: id, kind: .item)
    entry.title = take("title", text)
    entry.url = take("url") { $0.string?.trimmed.nonEmpty.flatMap(base.link) }
    entry.author = take("author", text)
    entry.html = take("html", text)
    entry.text = take("text", text) ?? entry.html.flatMap(PlainText.from)
    entry.publishedAt = take("published_at", LooseDate.parse)
    entry.imageURL = take("image_url") { $0.string?.trimmed.nonEmpty.flatMap(base.link) }
    entry.score = take("score", \.int)
    entry.commentCount = take("comment_count", \.int)
    entry.details = rest.members == nil ? "{}" : rest.text
    return entry
  }
}

import SyncCache
import SyncCore
import SyncHTML

/// The config's `fields`: how an item gives each column of an entry.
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

    fileprivate var place: JSONTemplate.Place {
      switch self {
      case .url, .imageURL: .url
      case .html: .html
      default: .text
      }
    }
  }

  /// A value, and the pointer at which the item has it, unless a template has made it.
  private typealias Found = (value: JSON, pointer: JSONPointer?)

  /// Each with its fallbacks. A column that is missing here goes by its own name.
  let configured: [Column: [JSONTemplate]]
  private let templates: [Column: [JSONTemplate]]
  /// The keys of an item that the pointers start at.
  let firstSteps: [String]

  init(_ config: ConfigValue) throws {
    try config.members(allowed: Column.allCases.map(\.rawValue))
    var configured: [Column: [JSONTemplate]] = [:]
    var templates: [Column: [JSONTemplate]] = [:]
    for column in Column.allCases {
      configured[column] = try config[column.rawValue].templates(as: column.place)
      templates[column] =
        configured[column] ?? [JSONTemplate(JSONPointer(steps: [column.rawValue]))]
    }
    self.configured = configured
    self.templates = templates
    firstSteps = templates.values.joined().flatMap(\.pointers).compactMap(\.steps.first).unique()
  }

  var idPointers: [JSONPointer] { templates[.id]?.flatMap(\.pointers) ?? [] }

  func id(of item: JSONItem) -> String? {
    id(of: item, given: find(.id, in: item.values(named: firstSteps)))
  }

  /// For an item whose details have the rest of its id.
  func addingPartsOfID(in item: JSONItem, to checksum: Checksum) -> Checksum {
    let values = item.values(named: firstSteps)
    return idPointers.reduce(into: checksum) { $0.add(values[$1]?.text) }
  }

  /// Nil if it has no id. `knownID` goes before the item's own, and `defaultID` after it.
  func entry(from item: JSONItem, knownID: String?, defaultID: String?) throws -> Entry? {
    let values = item.values(named: firstSteps)
    var taken: [ArraySlice<String>] = []
    taken.reserveCapacity(templates.count)
    /// A value that does not fit its column stays in the details, and so do those of a template.
    func take<Value>(_ column: Column, as convert: (Found) -> Value?) -> Value? {
      guard let found = find(column, in: values), let value = convert(found) else { return nil }
      if let pointer = found.pointer { taken.append(pointer.steps[...]) }
      return value
    }
    func link(_ found: Found) -> String? {
      found.value.string.flatMap { item.link($0.trimmed, at: found.pointer) }
    }

    let idField = find(.id, in: values)
    guard let id = knownID ?? id(of: item, given: idField) ?? defaultID else { return nil }
    // Another id than the entry's stays in the details.
    if let idField, let pointer = idField.pointer, Self.text(idField) == id {
      taken.append(pointer.steps[...])
    }
    var entry = Entry(id: id, kind: .item)
    entry.title = take(.title, as: Self.text)
    entry.url = take(.url, as: link)
    entry.author = take(.author, as: Self.text)
    entry.html = take(.html, as: Self.text)
    entry.text = take(.text, as: Self.text) ?? entry.html.flatMap(PlainText.from)
    entry.publishedAt = take(.publishedAt) { LooseDate.parse($0.value) }
    entry.imageURL = take(.imageURL, as: link)
    // One with a fraction is not taken, so the details still have it exactly.
    entry.score = take(.score, as: \.value.int) ?? find(.score, in: values)?.value.rounded
    entry.commentCount = take(.commentCount, as: \.value.int)
    entry.details = try item.object?.text(omitting: taken) ?? "{}"
    return entry
  }

  private func id(of item: JSONItem, given field: Found?) -> String? {
    if let key = item.key, configured[.id] == nil { return key }
    return field.flatMap(Self.text) ?? item.key
  }

  /// The first of a column's templates that gives a value.
  private func find(_ column: Column, in values: JSONItem.Values) -> Found? {
    for template in templates[column] ?? [] {
      if let value = template.value(given: { values[$0] }) { return (value, template.wholePointer) }
    }
    return nil
  }

  private static func text(_ found: Found) -> String? { found.value.scalarText?.trimmed.nonEmpty }
}

import SyncCache
import SyncCore
import SyncHTTP

/// Makes entries of a JSON document: of the items of an array in it, or of a single object.
package struct JSONMapping: Sendable {
  private static let suggestionLimit = 3
  /// That of a single object which has none.
  private static let idOfOnlyItem = "item"

  /// Whether `pointer` is the config's `item`, and not its `items`.
  let isSingle: Bool
  private let pointer: JSONPointer
  private let fields: JSONFields

  package init(_ config: ConfigValue) throws {
    let items = try config["items"].pointer()
    let item = try config["item"].pointer()
    guard items == nil || item == nil else {
      throw config.mistake("give either \"items\" or \"item\"")
    }
    isSingle = item != nil
    pointer = item ?? items ?? .root
    fields = try JSONFields(config["fields"])
  }

  /// An item without an id, such as an advert or a null, is skipped. If most of a first page have none,
  /// it is probably not the expected document. Later pages are judged together, by `PageWalk`.
  package func page(in json: JSONSlice, base: WebURL, idPrefix: String = "", isFirst: Bool = true)
    throws -> Batch
  {
    var list = DraftList(documentSize: json.size)
    var count = 0
    var firstSkipped: String?
    let defaultID = isSingle ? Self.idOfOnlyItem : nil
    for item in try items(in: json) {
      count += 1
      try item.checkDecodedSize(against: .item(inDocumentOf: json.size))
      guard var entry = try fields.entry(from: item, base: base, defaultID: defaultID) else {
        firstSkipped = firstSkipped ?? missingID(in: item, number: count)
        continue
      }
      entry.id = idPrefix + entry.id
      try list.add(entry)
    }
    var batch = Batch(items: list.items)
    if let firstSkipped {
      batch.skippedCount = count - list.items.count
      if isFirst, batch.skippedCount > list.items.count { throw Failure.invalidData(firstSkipped) }
      let problem = "\(batch.skippedCount) of \(count) items: \(firstSkipped)"
      batch.warnings = [Batch.Warning(subject: "skipped", problem: problem)]
    }
    if !fields.configured.isEmpty {
      batch.warnings += fields.warnings(about: try items(in: json).lazy.filter { !$0.isNull })
    }
    return batch
  }

  /// Some servers write an empty array so.
  func hasNullForItems(in json: JSONSlice) -> Bool { pointer.find(in: json)?.isNull == true }

  private func items(in json: JSONSlice) throws -> AnySequence<JSONSlice> {
    let value = pointer.value(in: json)
    if isSingle, value.members != nil { return AnySequence([value]) }
    if !isSingle, let elements = value.elements { return AnySequence(elements) }
    let found = pointer.description(ofWayThrough: json, called: "the reply")
    let problem = "no \(isSingle ? "object" : "array of items") at \(pointer.place)"
    let hints = isSingle ? hintsForObject(in: json) : hintsForArray(in: json)
    throw Failure.invalidData(([problem + ": " + found] + hints).joined(separator: "; "))
  }

  private func hintsForObject(in json: JSONSlice) -> [String] {
    if pointer.value(in: json).elements != nil { return [#"for an array, use "items""#] }
    return pointer.correction(in: json).map { ["did you mean \($0.place)?"] } ?? []
  }

  private func hintsForArray(in json: JSONSlice) -> [String] {
    var hints: [String] = []
    let arrays = JSONSurvey(json).arrays.prefix(Self.suggestionLimit).map(\.pointer.text.quoted)
    if !arrays.isEmpty { hints.append("set \"items\" to \(arrays.joined(separator: " or "))") }
    if pointer.value(in: json).members != nil {
      hints.append("for a single object, set \"item\" to \(pointer.text.quoted)")
    }
    return hints
  }

  private func missingID(in item: JSONSlice, number: Int) -> String {
    let pointers = fields.idPointers
    let places = pointers.map { $0.text.nonEmpty ?? "its root" }.joined(separator: " or ")
    var message = "item \(number) has no string or number at \(places) (fields.id)"
    message += "; it is \(item.summary)"
    if item.scalar.scalarText != nil {
      message += #"; set "id" to "" to take that"#
    } else if let meant = JSONGuess.idCandidates(in: item).first {
      message += "; did you mean \(meant.place)?"
    }
    return message
  }
}

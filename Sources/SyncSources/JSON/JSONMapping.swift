import SyncCache
import SyncCore
import SyncHTTP

/// Makes entries of a JSON document: of an array in it, of an object's members, or of a single object.
package struct JSONMapping: Sendable {
  /// The raw values are the config's keys.
  private enum Shape: String, CaseIterable {
    case array = "items"
    case keyed = "items_by_id"
    case single = "item"
  }

  /// A document's entries. Those that wait for their details are unconfirmed.
  struct Page: Sendable {
    var batch: Batch
    var waiting: [WaitingItem] = []
  }

  private static let suggestionLimit = 3

  let fields: JSONFields
  let each: DetailTemplate?
  private let shape: Shape
  private let pointer: JSONPointer

  package init(_ config: ConfigValue) throws {
    let given = Shape.allCases.filter { config[$0.rawValue].isPresent }
    guard given.count <= 1 else {
      throw config.mistake("give either \(given.map(\.rawValue.quoted).joined(separator: " or "))")
    }
    shape = given.first ?? .array
    pointer = try config[shape.rawValue].pointer() ?? .root
    fields = try JSONFields(config["fields"])
    each = try DetailTemplate(config["each"])
  }

  var isSingle: Bool { shape == .single }

  /// Nil if it has no id.
  func entry(from item: JSONItem, knownID: String? = nil, idPrefix: String) throws -> Entry? {
    let defaultID = isSingle ? Entry.idOfOnlyItem : nil
    guard var entry = try fields.entry(from: item, knownID: knownID, defaultID: defaultID) else {
      return nil
    }
    entry.id = idPrefix + entry.id
    return entry
  }

  /// For a document that has come from no URL.
  package func batch(in json: JSONSlice) throws -> Batch { try page(in: json, from: nil).batch }

  /// An item without an id, such as an advert or a null, is skipped. If most of a first page have none,
  /// it is probably not the expected document. Later pages are judged together, by `PageWalk`.
  func page(in json: JSONSlice, from url: WebURL?, idPrefix: String = "", isFirst: Bool = true)
    throws -> Page
  {
    var list = DraftList(documentSize: json.size)
    var waiting: [WaitingItem] = []
    var check = FieldCheck(fields)
    var count = 0
    var firstSkipped: String?
    for listed in try items(in: json, base: LinkBase(document: url)) {
      count += 1
      try listed.own.checkDecodedSize(against: .item(inDocumentOf: json.size))
      let item = each == nil ? listed : listed.takingBareValueAsKey
      if let link = each?.link(for: item, on: url) {
        let next = WaitingItem(item, link: link, fields: fields, index: list.items.count)
        try list.keepPlace(for: idPrefix + next.name)
        waiting.append(next)
      } else if let entry = try entry(from: item, idPrefix: idPrefix) {
        try list.add(entry)
      } else if firstSkipped == nil {
        firstSkipped = missingID(in: item.own, number: count)
      }
      if each == nil { check.look(at: item) }
    }
    var batch = Batch(items: list.items)
    batch.skippedCount = count - list.items.count
    if let firstSkipped {
      if isFirst, batch.skippedCount > list.items.count { throw Failure.invalidData(firstSkipped) }
      let problem = "\(batch.skippedCount) of \(count) items: \(firstSkipped)"
      batch.warnings = [Batch.Warning(subject: "skipped", problem: problem)]
    }
    batch.warnings += check.warnings
    if each != nil, waiting.count < list.items.count {
      let problem = "gives no URL for \(list.items.count - waiting.count) of \(count) items"
      batch.warnings.append(Batch.Warning(subject: "each", problem: problem))
    }
    return Page(batch: batch, waiting: waiting)
  }

  /// Some servers write an empty array so.
  func hasNullForItems(in json: JSONSlice) -> Bool { pointer.find(in: json)?.isNull == true }

  private func items(in json: JSONSlice, base: LinkBase) throws -> AnySequence<JSONItem> {
    let value = pointer.value(in: json)
    switch shape {
    case .array:
      guard let elements = value.elements else { break }
      return AnySequence(elements.lazy.map { JSONItem($0, base: base) })
    case .keyed:
      // PHP writes an empty object as an empty array.
      if value.elements != nil, value.child(at: "0") == nil { return AnySequence([]) }
      guard let members = value.members else { break }
      return AnySequence(members.lazy.map { JSONItem($0.value, key: $0.key, base: base) })
    case .single:
      if value.members != nil { return AnySequence([JSONItem(value, base: base)]) }
    }
    let found = pointer.description(ofWayThrough: json, called: "the reply")
    let problem = "no \(shape == .array ? "array of items" : "object") at \(pointer.place)"
    let hints = shape == .array ? hintsForArray(in: json) : hintsForObject(in: json)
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
      hints.append(#"if its keys are ids, "items_by_id""#)
    }
    return hints
  }

  private func missingID(in item: JSONSlice, number: Int) -> String {
    let pointers = fields.idPointers
    let places = pointers.map { $0.text.nonEmpty ?? "its root" }.joined(separator: " or ")
    var message = "item \(number) has no string or number at \(places) (fields.id)"
    message += "; it is \(item.summary)"
    if each != nil, item.isContainer { message += #", and "each" gives no URL for it"# }
    if item.scalar.scalarText != nil {
      message += #"; set "id" to "" to take that"#
    } else if let meant = JSONGuess.idCandidates(in: item).first {
      message += "; did you mean \(meant.place)?"
    }
    return message
  }
}

import SyncCore

/// Looks at the items as they pass, for configured pointers that give nothing in any of them.
struct FieldCheck: Sendable {
  /// The items in which a pointer's correction is looked for.
  private static let sampleSize = 20

  private let fields: JSONFields
  private var idle: [JSONPointer]
  private var sample: [JSONSlice] = []

  init(_ fields: JSONFields) {
    self.fields = fields
    idle = fields.configured.values.joined().flatMap(\.pointers)
  }

  mutating func look(at item: JSONItem) {
    guard !idle.isEmpty, !item.own.isNull else { return }
    let values = item.values(named: fields.firstSteps)
    idle.removeAll { values.find($0)?.isContainer == false }
    if sample.count < Self.sampleSize { sample.append(item.object ?? item.own) }
  }

  var warnings: [Batch.Warning] {
    guard let first = sample.first else { return [] }
    return JSONFields.Column.allCases.flatMap { column in
      let templates = fields.configured[column] ?? []
      let pointers = templates.flatMap(\.pointers).unique()
      let hasOtherWay = templates.contains { !$0.pointers.contains(where: idle.contains) }
      return pointers.filter(idle.contains).compactMap { pointer -> Batch.Warning? in
        // A fallback may be there for a rare case, so it counts only if it looks misspelt.
        let meant = sample.lazy.compactMap {
          hasOtherWay ? pointer.respelled(in: $0) : pointer.correction(in: $0)
        }.first
        if hasOtherWay, meant.map(pointers.contains) ?? true { return nil }
        let subject = "fields.\(column.rawValue): \(pointer.spelling)"
        let problem = Self.problem(of: pointer, meant: meant, in: first)
        return Batch.Warning(subject: subject, problem: problem, isAboutAllItems: true)
      }
    }
  }

  private static func problem(
    of pointer: JSONPointer, meant: JSONPointer?, in item: JSONSlice
  ) -> String {
    if let container = pointer.find(in: item) {
      let whole = pointer == .root ? "the whole item, " : ""
      let example = container.keys.first ?? (container.elements != nil ? "0" : "key")
      let hint = "point at one value in it, as in \(pointer.appending(example).place)"
      return "is \(whole)\(container.summary); \(hint)"
    }
    let hint =
      meant.map { "did you mean \($0.place)?" }
      ?? pointer.description(ofWayThrough: item, called: "the first")
    return "matches nothing in any item; \(hint)"
  }
}

extension JSONPointer {
  fileprivate var spelling: String { steps.isEmpty ? #""/""# : place }
}

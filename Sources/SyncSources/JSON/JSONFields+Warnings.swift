import SyncCore

extension JSONFields {
  /// The items in which a pointer's correction is looked for.
  private static let sampleSize = 20

  /// One for each configured pointer that gives nothing in any of the items.
  func warnings(about items: some Sequence<JSONSlice>) -> [Batch.Warning] {
    let sample = Array(items.prefix(Self.sampleSize))
    guard let first = sample.first else { return [] }
    return Column.allCases.flatMap { column in
      let pointers = configured[column] ?? []
      let idle = pointers.filter { pointer in
        !items.contains { pointer.find(in: $0)?.isContainer == false }
      }
      return idle.compactMap { pointer -> Batch.Warning? in
        // A fallback may be there for a rare case, so it counts only if it looks misspelt.
        let isFallback = idle.count < pointers.count
        let meant = sample.lazy.compactMap {
          isFallback ? pointer.respelled(in: $0) : pointer.correction(in: $0)
        }.first
        if isFallback, meant.map(pointers.contains) ?? true { return nil }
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

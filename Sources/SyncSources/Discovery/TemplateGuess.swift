import SyncCore

/// Makes an id and a title of several values, for items that have no key for either.
struct TemplateGuess {
  /// Keys under which a measurement has all that tells it from the others.
  private static let labelSets: Set = ["labels", "metric", "tags", "dimensions"]
  /// What says the most of such an item. Prometheus has a time and a number in `value`.
  private static let readings = ["state", "status", "health", "value/1", "value", "price"]
  /// Each takes a pass through the sample.
  private static let mostPlaces = 40
  private static let mostValues = 3
  private static let longestValue = 100

  private let sample: [JSONSlice]
  /// The places where most items have a short value that is no date and no link, the outermost first.
  private let pointers: [JSONPointer]

  init(sample: [JSONSlice]) {
    self.sample = sample
    let places = sample.first.map { JSONSurvey($0).places } ?? []
    let scalars = places.filter { !$0.value.isContainer }.prefix(Self.mostPlaces)
    pointers = scalars.map(\.pointer).filter { pointer in
      let count = sample.count { Self.isShown(pointer, in: $0) }
      return pointer.steps.allSatisfy(Self.isPlain) && 2 * count > sample.count
    }
  }

  /// The likeliest first: all of an item's labels, or else its first words.
  var idCandidates: [[JSONPointer]] {
    let pointers = pointers.filter(isInEachItem)
    let labels = pointers.filter { $0.steps.count == 2 && Self.labelSets.contains($0.steps[0]) }
    let words = pointers.filter { pointer in
      pointer.steps.count == 1 && value(at: pointer).string.map { Double($0) == nil } == true
    }
    let starts = (1...Self.mostValues).map { Array(words.prefix($0)) }
    return ([labels.filter { $0.steps[0] == labels.first?.steps[0] }] + starts).filter {
      !$0.isEmpty
    }
  }

  /// A pointer, or a template for several.
  static func text(of pointers: [JSONPointer]) -> String {
    pointers.count == 1 ? pointers[0].text : pointers.map(placeholder).joined(separator: " ")
  }

  /// As in `{/symbol}: {/price}`. `name` is what an item goes by, and `used` what says nothing new.
  func title(named name: [JSONPointer], besides used: [JSONPointer]) -> String? {
    let unused = pointers.filter { !name.contains($0) && !used.contains($0) }
    // What stands beside a wrapper is mostly about the reply.
    let wrapped = unused.filter {
      $0.steps.dropLast().contains(where: FieldGuess.wrappers.contains)
    }
    let own = wrapped.isEmpty ? unused.filter { $0.steps.count == unused[0].steps.count } : wrapped
    let labelled = own.prefix(Self.mostValues).map { pointer in
      (pointer.steps.filter { $0 != "0" }.suffix(1) + [Self.placeholder(pointer)]).joined(
        separator: " ")
    }
    let reading = Self.readings.map { JSONPointer(steps: $0.parts("/")) }.first { pointer in
      !name.isEmpty && !name.contains(pointer) && isInEachItem(pointer)
    }
    let parts = [
      name.map(Self.placeholder).joined(separator: " "),
      reading.map(Self.placeholder) ?? labelled.joined(separator: " · "),
    ]
    return parts.compactMap(\.nonEmpty).joined(separator: ": ").nonEmpty
  }

  private func isInEachItem(_ pointer: JSONPointer) -> Bool {
    sample.allSatisfy { Self.isShown(pointer, in: $0) }
  }

  private func value(at pointer: JSONPointer) -> JSON {
    sample.first.map { pointer.value(in: $0).scalar } ?? .null
  }

  private static func placeholder(_ pointer: JSONPointer) -> String { "{\(pointer.text)}" }

  private static func isPlain(_ key: String) -> Bool {
    !key.isEmpty && key.allSatisfy { $0.isLetter || $0.isNumber || "_-.".contains($0) }
  }

  private static func isShown(_ pointer: JSONPointer, in item: JSONSlice) -> Bool {
    let value = pointer.value(in: item).scalar
    guard let text = value.scalarText?.trimmed.nonEmpty else { return false }
    let isDate = Double(text) == nil && LooseDate.parse(text) != nil
    return text.utf8.count <= longestValue && !text.isWebAddress && !isDate
  }
}

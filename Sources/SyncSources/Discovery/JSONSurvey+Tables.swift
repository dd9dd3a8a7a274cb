import SyncCore

extension JSONSurvey.Place {
  /// So many keys are no names of fields.
  private static let manyMembers = 20

  /// Whether it is an object whose members are alike, and whose keys are therefore data.
  var isKeyedByIDs: Bool {
    let members = value.members.map { Array($0.prefix(Self.manyMembers)) } ?? []
    guard !isInArray, members.count > 1, !members.contains(where: \.key.trimmed.isEmpty) else {
      return false
    }
    let shapes = members.map { Set(JSONSurvey($0.value).places.compactMap(\.shape)) }
    guard let first = shapes.first, !first.isEmpty,
      shapes.allSatisfy({ 2 * $0.intersection(first).count > max($0.count, first.count) })
    else { return false }
    let areRecords = members.allSatisfy { $0.value.members != nil }
    let areCodes = members.allSatisfy { $0.key.first?.isLowercase == false }
    let areNumbers = members.allSatisfy { $0.value.scalar.scalarText.flatMap(Double.init) != nil }
    return areRecords || members.count == Self.manyMembers || (areCodes && areNumbers)
  }

  /// Where it is, and whether it is a string or a number. Nil for anything else.
  private var shape: String? {
    let scalar = value.scalar
    return scalar.scalarText.map { _ in pointer.text + (scalar.string == nil ? " 0" : " a") }
  }
}

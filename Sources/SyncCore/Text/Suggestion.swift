extension String {
  private static let mostBytesCompared = 64
  private static let mostChoicesListed = 24

  /// The end of a message about this unknown word: the nearest right one, or else the choices.
  package func suggestion(from choices: [String]) -> String {
    guard !choices.isEmpty else { return "there are none" }
    if let meant = nearest(of: choices) { return "did you mean \(meant.quoted)?" }

    var listed = Array(choices.prefix(Self.mostChoicesListed))
    if listed.count < choices.count {
      listed.append("…")
    }
    return "expected one of: " + listed.joined(separator: ", ")
  }

  /// Nil if no choice is near enough for this to be a slip of the hand.
  package func nearest(of choices: [String]) -> String? {
    let typed = Array(lowercased().utf8.prefix(Self.mostBytesCompared))
    let mostEdits = Swift.max(2, typed.count / 3)
    let distances = choices.map { editDistance(typed, Array($0.lowercased().utf8)) }
    guard let least = distances.min(), least <= mostEdits else { return nil }
    return distances.firstIndex(of: least).map { choices[$0] }
  }
}

/// The Levenshtein distance, worked out one row of its table at a time.
private func editDistance(_ first: [UInt8], _ second: [UInt8]) -> Int {
  var previousRow = Array(0...second.count)
  for (rowIndex, firstByte) in first.enumerated() {
    var row = [rowIndex + 1]
    for (column, secondByte) in second.enumerated() {
      let byReplacing = previousRow[column] + (firstByte == secondByte ? 0 : 1)
      let byDeleting = previousRow[column + 1] + 1
      let byInserting = row[column] + 1
      row.append(min(byReplacing, byDeleting, byInserting))
    }
    previousRow = row
  }
  return previousRow[second.count]
}

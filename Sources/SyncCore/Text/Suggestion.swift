extension String {
  /// The end of a message about this unknown word: the nearest right one, or else the choices.
  package func suggestion(from choices: [String]) -> String {
    let typed = Array(lowercased().utf8.prefix(64))
    let scored = choices.map {
      (choice: $0, distance: editDistance(typed, Array($0.lowercased().utf8)))
    }
    if let best = scored.min(by: { $0.distance < $1.distance }),
      best.distance <= Swift.max(2, typed.count / 3)
    {
      return "did you mean \(best.choice.quoted)?"
    }
    guard !choices.isEmpty else { return "there are none" }
    return "expected one of: " + choices.prefix(24).joined(separator: ", ")
      + (choices.count > 24 ? ", …" : "")
  }
}

private func editDistance(_ first: [UInt8], _ second: [UInt8]) -> Int {
  var above = Array(0...second.count)
  for (row, left) in first.enumerated() {
    var current = [row + 1]
    for (column, right) in second.enumerated() {
      current.append(
        min(above[column] + (left == right ? 0 : 1), above[column + 1] + 1, current[column] + 1))
    }
    above = current
  }
  return above[second.count]
}

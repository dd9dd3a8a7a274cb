extension Int {
  /// Truncates, and never traps: NaN is zero, and the result stays far enough from the limits to
  /// be added to.
  package init(clamping value: Double) {
    let largest = 1e18
    if value.isNaN {
      self = 0
    } else {
      self = Int(Swift.min(Swift.max(value, -largest), largest))
    }
  }
}

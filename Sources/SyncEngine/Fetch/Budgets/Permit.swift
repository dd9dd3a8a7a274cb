/// A part of a budget, held until it is released.
@Loop final class Permit {
  /// Bytes, or one place.
  let amount: Int
  private var giveBack: (() -> Void)?

  init(amount: Int = 1, giveBack: @escaping () -> Void) {
    self.amount = amount
    self.giveBack = giveBack
  }

  /// Any further call does nothing.
  func release() {
    giveBack.take()?()
  }
}

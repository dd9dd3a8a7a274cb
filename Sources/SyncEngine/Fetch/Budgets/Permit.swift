/// A part of a budget, held until it is released.
@Loop final class Permit {
  private var giveBack: (() -> Void)?

  init(giveBack: @escaping () -> Void) {
    self.giveBack = giveBack
  }

  /// Any further call does nothing.
  func release() {
    giveBack.take()?()
  }
}

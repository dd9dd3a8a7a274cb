import SyncCLI
import SyncCache

/// The output for people.
struct TextViews {
  let time = RelativeTime()
  let width = Terminal.width

  /// The parts that are there, with dots between them.
  func dotted(_ parts: [String?]) -> String {
    parts.compactMap { $0 }.joined(separator: " · ")
  }

  func spaces(_ count: Int) -> String {
    String(repeating: " ", count: count)
  }
}

extension Freshness {
  var label: String { self == .neverLoaded ? "never loaded" : rawValue }
}

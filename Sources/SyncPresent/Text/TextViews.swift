import SyncCLI

/// The output for a terminal.
package struct TextViews {
  let time = RelativeTime()
  let width = Terminal.width

  package init() {}

  func spaces(_ count: Int) -> String {
    String(repeating: " ", count: count)
  }
}

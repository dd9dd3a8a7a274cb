import FoundationEssentials

/// Random text that never repeats, and is safe in a file's name.
package func randomToken() -> String {
  UUID().uuidString
}

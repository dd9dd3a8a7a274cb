import SyncCore

/// A filter as the config has it. Its names and its SQL are still to be checked.
package struct FilterRecipe: Sendable {
  /// A string, with its place in the config.
  package struct Text: Sendable {
    package let value: String
    private let path: String

    /// Nil if it is absent or blank.
    init?(_ config: ConfigValue) throws {
      guard let value = try config.string()?.nonEmpty else { return nil }
      self.value = value
      path = config.path
    }

    package func mistake(_ problem: String) -> Failure {
      Failure(.usage, "\(path): \(problem)")
    }
  }

  package let from: [Text]
  package let condition: Text?
  package let order: Text?
  package let limit: Int?
  package let isUnique: Bool
}

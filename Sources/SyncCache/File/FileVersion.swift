/// Differs after any commit, and after a change of file.
package struct FileVersion: Sendable, Equatable {
  let openingCount: Int
  let dataVersion: Int
}

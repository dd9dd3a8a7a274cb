/// Differs after a change of file, and after any commit that has done more than to count reads.
package struct FileVersion: Sendable, Equatable {
  let openingCount: Int
  let changeCount: Int
}

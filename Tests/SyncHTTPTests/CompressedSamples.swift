import FoundationEssentials
import SyncCore
import SyncFakeOrigin
import SyncTestSupport
import Testing

extension Sandbox {
  /// Passes bytes through a shell command.
  func filter(_ bytes: [UInt8], through command: String) async throws -> [UInt8] {
    try Data(bytes).write(to: URL(filePath: folder + "/in"))
    let result = try await run("sh", "-c", "\(command) <in >out")
    try #require(result.code == 0, "\(result.errors)")
    return try File.read(userFile: folder + "/out")
  }

  func gzip(_ bytes: some Sequence<UInt8>) async throws -> [UInt8] {
    try await filter(Array(bytes), through: "gzip")
  }
}

extension SeededGenerator {
  /// Text that compresses to about half.
  mutating func letters(_ count: Int) -> [UInt8] { (0..<count).map { _ in UInt8(int(97...112)) } }

  /// The bytes in pieces of random sizes.
  mutating func split(_ bytes: [UInt8], atMost size: Int) -> [[UInt8]] {
    var pieces: [[UInt8]] = []
    var rest = bytes[...]
    while !rest.isEmpty {
      let piece = rest.prefix(int(1...size))
      pieces.append(Array(piece))
      rest = rest.dropFirst(piece.count)
    }
    return pieces
  }
}

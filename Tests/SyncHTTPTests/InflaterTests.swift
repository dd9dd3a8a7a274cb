import SyncCore
import SyncFakeOrigin
import SyncHTTP
import SyncTestSupport
import Testing

struct InflaterTests {
  let sandbox: Sandbox

  init() throws { sandbox = try Sandbox() }

  /// Nil unless the stream is complete.
  private func inflate(_ pieces: [[UInt8]]) throws -> [UInt8]? {
    let inflater = ContentCoding.gzip.makeDecompressor()
    var output: [UInt8] = []
    for piece in pieces {
      try piece.withUnsafeBytes { try inflater.add($0) { output += $0 } }
    }
    return inflater.isComplete ? output : nil
  }

  @Test(arguments: 1...12) func membersComeOutWholeHoweverTheyAreSplit(seed: Int) async throws {
    var random = SeededGenerator(seed: seed)
    var content: [UInt8] = []
    var wire: [UInt8] = []
    for _ in 1...random.int(1...3) {
      // Zeros fill the output buffer from a few bytes, and these sizes fill it exactly.
      let member =
        random.chance(0.5)
        ? random.letters(random.int(0...50_000))
        : Array(repeating: 0, count: 32768 * random.int(0...4))
      content += member
      wire += try await sandbox.gzip(member)
      wire += random.chance(0.5) ? [] : "\r\n\0".utf8.map { $0 }
    }
    if random.chance(0.5) { wire += "<!-- served in 3 ms -->".utf8 }
    for size in [1, 100, 100_000] {
      #expect(try inflate(random.split(wire, atMost: size)) == content)
    }
  }

  @Test func aCutAnywhereInsideAMemberIsNoticed() async throws {
    var random = SeededGenerator(seed: 1)
    let first = try await sandbox.gzip(random.letters(300))
    let wire = first + (try await sandbox.gzip(random.letters(300)))
    let completeLengths = try (0...wire.count).filter {
      try inflate([Array(wire.prefix($0))]) != nil
    }
    #expect(completeLengths == [first.count, wire.count])
  }

  @Test func aChangedByteIsNoticed() async throws {
    var random = SeededGenerator(seed: 1)
    let content = random.letters(300)
    let wire = try await sandbox.gzip(content)
    for index in wire.indices {
      var damaged = wire
      damaged[index] ^= 0x55
      // The header's time and system are not covered by the checksum.
      #expect([nil, content].contains(try? inflate([damaged])))
    }
  }
}

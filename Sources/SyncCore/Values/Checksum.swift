/// A fast 64-bit hash. It notices change; it hides nothing (see `SHA256`).
///
/// Caches store these values, so they must stay the same in every release.
package struct Checksum: Sendable {
  private static let seed: UInt64 = 0x9E37_79B9_7F4A_7C15
  private static let multiplier: UInt64 = 0xD6E8_FEB8_6659_FD93

  /// Words that tell nil from zero, and from empty text.
  private enum Marker {
    static let noNumber: UInt64 = 0
    static let number: UInt64 = 1
    static let noText = UInt64.max
  }

  private var state = Self.seed

  package init() {}

  package init(_ text: String) {
    add(text)
  }

  package init(_ bytes: [UInt8]) {
    bytes.withUnsafeBytes { add($0) }
  }

  package var value: Int { Int(truncatingIfNeeded: state) }

  /// Always 16 digits.
  package var hex: String {
    let digits = String(state, radix: 16)
    let padding = String(repeating: "0", count: 16 - digits.utf8.count)
    return padding + digits
  }

  package mutating func add(_ number: Int?) {
    mix(number == nil ? Marker.noNumber : Marker.number)
    mix(UInt64(truncatingIfNeeded: number ?? 0))
  }

  package mutating func add(_ text: String?) {
    guard var text else {
      mix(Marker.noText)
      return
    }
    text.withUTF8 { add(UnsafeRawBufferPointer($0)) }
  }

  package mutating func add(bytes: ArraySlice<UInt8>) {
    bytes.withUnsafeBytes { add($0) }
  }

  private mutating func add(_ bytes: UnsafeRawBufferPointer) {
    let wordSize = MemoryLayout<UInt64>.size
    let tailStart = bytes.count - bytes.count % wordSize
    for offset in stride(from: 0, to: tailStart, by: wordSize) {
      let word = bytes.loadUnaligned(fromByteOffset: offset, as: UInt64.self)
      mix(word.littleEndian)
    }

    var tail: UInt64 = 0
    for byte in bytes[tailStart...] {
      tail = (tail << UInt8.bitWidth) | UInt64(byte)
    }
    mix(tail)
    mix(UInt64(bytes.count))
  }

  private mutating func mix(_ word: UInt64) {
    state = (state ^ word) &* Self.multiplier &+ 1
    let highHalf = state >> 32
    state ^= highHalf
  }
}

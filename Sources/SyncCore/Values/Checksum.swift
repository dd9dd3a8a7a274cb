/// A fast 64-bit hash that is the same in every run. It notices change; it hides nothing (see `SHA256`).
package struct Checksum: Sendable {
  private var state: UInt64 = 0x9E37_79B9_7F4A_7C15

  package init() {}

  package init(_ text: String) { add(text) }

  package init(_ bytes: [UInt8]) { bytes.withUnsafeBytes { add($0) } }

  package var value: Int { Int(truncatingIfNeeded: state) }

  package var hex: String {
    let digits = String(state, radix: 16)
    return String(repeating: "0", count: 16 - digits.utf8.count) + digits
  }

  package mutating func add(_ number: Int?) {
    mix(number == nil ? 0 : 1)
    mix(UInt64(truncatingIfNeeded: number ?? 0))
  }

  package mutating func add(_ text: String?) {
    guard var text else { return mix(.max) }
    text.withUTF8 { add(UnsafeRawBufferPointer($0)) }
  }

  private mutating func add(_ bytes: UnsafeRawBufferPointer) {
    let whole = bytes.count & ~7
    for offset in stride(from: 0, to: whole, by: 8) {
      mix(bytes.loadUnaligned(fromByteOffset: offset, as: UInt64.self).littleEndian)
    }
    mix(bytes[whole...].reduce(0) { $0 << 8 | UInt64($1) })
    mix(UInt64(bytes.count))
  }

  private mutating func mix(_ word: UInt64) {
    state = (state ^ word) &* 0xD6E8_FEB8_6659_FD93 &+ 1
    state ^= state >> 32
  }
}

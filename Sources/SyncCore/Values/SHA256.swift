import Glibc

/// SHA-256 (FIPS 180-4), for telling secrets apart without storing them. The toolchain has none on Linux.
package enum SHA256 {
  private static let primes = (2...311).filter { number in
    !(2..<number).contains { number % $0 == 0 }
  }
  // The standard defines its constants as the first 32 fractional bits of these roots.
  private static let initial = primes.prefix(8).map { fraction(sqrt(Double($0))) }
  private static let constants = primes.map { fraction(cbrt(Double($0))) }

  package static func hex(_ text: String) -> String {
    var message = Array(text.utf8)
    let bits = UInt64(message.count) * 8
    message.append(0x80)
    message.append(contentsOf: repeatElement(0, count: (120 - message.count % 64) % 64))
    withUnsafeBytes(of: bits.bigEndian) { message.append(contentsOf: $0) }

    var state = initial
    var words = [UInt32](repeating: 0, count: 64)
    for block in stride(from: 0, to: message.count, by: 64) {
      for index in 0..<16 {
        words[index] = message[(block + index * 4)...].prefix(4).reduce(0) { $0 << 8 | UInt32($1) }
      }
      compress(&words, into: &state)
    }
    return state.map { String(UInt64($0) | 1 << 32, radix: 16).dropFirst() }.joined()
  }

  private static func compress(_ words: inout [UInt32], into state: inout [UInt32]) {
    for index in 16..<64 {
      let (early, late) = (words[index - 15], words[index - 2])
      let sigma0: UInt32 = rotate(early, 7) ^ rotate(early, 18) ^ (early >> 3)
      let sigma1: UInt32 = rotate(late, 17) ^ rotate(late, 19) ^ (late >> 10)
      words[index] = words[index - 16] &+ sigma0 &+ words[index - 7] &+ sigma1
    }
    var (a, b, c, d, e, f, g, h) = (
      state[0], state[1], state[2], state[3], state[4], state[5], state[6], state[7]
    )
    for (constant, word) in zip(constants, words) {
      let choice: UInt32 = (e & f) ^ (~e & g)
      let majority: UInt32 = (a & b) ^ (a & c) ^ (b & c)
      let sum1: UInt32 = rotate(e, 6) ^ rotate(e, 11) ^ rotate(e, 25)
      let sum0: UInt32 = rotate(a, 2) ^ rotate(a, 13) ^ rotate(a, 22)
      let first: UInt32 = h &+ sum1 &+ choice &+ constant &+ word
      (h, g, f, e, d, c, b, a) = (g, f, e, d &+ first, c, b, a, first &+ sum0 &+ majority)
    }
    for (index, value) in [a, b, c, d, e, f, g, h].enumerated() { state[index] &+= value }
  }

  private static func rotate(_ word: UInt32, _ count: UInt32) -> UInt32 {
    word &>> count | word &<< (32 - count)
  }

  private static func fraction(_ root: Double) -> UInt32 {
    UInt32((root - root.rounded(.down)) * 0x1p32)
  }
}

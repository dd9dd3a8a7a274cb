internal import CSyncDigest

/// Tells secrets apart without storing them, by SHA-256 with a salt that each cache has of its own.
/// Digests are stored, so they must stay the same for ever.
package struct Digester: Sendable {
  private static let hexDigitsKept = 32

  private let salt: String

  package init(salt: String) {
    self.salt = salt
  }

  /// Empty for an empty secret.
  package func digest(_ secret: String) -> String {
    guard !secret.isEmpty else { return "" }
    let message = Array((salt + secret).utf8)
    var hex = [UInt8](repeating: 0, count: Int(SHA256_DIGEST_LENGTH) * 2 + 1)
    SHA256Data(message, message.count, &hex)
    return String(decoding: hex.prefix(Self.hexDigitsKept), as: UTF8.self)
  }
}

/// 128 random bits, as text that is safe in a file's name.
package func randomToken() -> String {
  (0..<2).map { _ in String(UInt64.random(in: .min ... .max), radix: 36) }.joined()
}

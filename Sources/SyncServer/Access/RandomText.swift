/// 128 bits from the system's secure generator, as hexadecimal digits.
func unguessableText() -> String {
  (0..<32).map { _ in String(Int.random(in: 0..<16), radix: 16) }.joined()
}

import SyncCore

/// Takes a request's secrets out of its reply before that is saved, and puts them back afterwards.
package struct SecretMask: Sendable {
  private let forms: [String]

  /// The same secrets must come in the same order each time.
  package init(_ secrets: [String]) {
    forms = Secrets.spellings(of: secrets)
  }

  /// Nil if that could not be undone, because the bytes hold something like a marker already.
  package func hiding(_ bytes: [UInt8]) -> [UInt8]? {
    var hidden = bytes
    for (number, form) in forms.enumerated() {
      hidden = Self.replacing(form, with: Self.marker(number), in: hidden)
    }
    return revealing(hidden) == bytes ? hidden : nil
  }

  package func revealing(_ bytes: [UInt8]) -> [UInt8] {
    var revealed = bytes
    for (number, form) in forms.enumerated().reversed() {
      revealed = Self.replacing(Self.marker(number), with: form, in: revealed)
    }
    return revealed
  }

  /// For good.
  package func blanking(_ bytes: [UInt8]) -> [UInt8] {
    forms.reduce(bytes) { Self.replacing($1, with: Secrets.placeholder, in: $0) }
  }

  private static func marker(_ number: Int) -> String { "{\(Secrets.placeholder):\(number)}" }

  /// The standard library's `replacing` is many times slower, and copies bytes that hold no match.
  private static func replacing(_ old: String, with new: String, in bytes: [UInt8]) -> [UInt8] {
    var result: [UInt8] = []
    var rest = bytes[...]
    while let offset = rest.offset(of: old) {
      result += rest.prefix(offset)
      result += new.utf8
      rest = rest.dropFirst(offset + old.utf8.count)
    }
    return result.isEmpty ? bytes : result + rest
  }
}

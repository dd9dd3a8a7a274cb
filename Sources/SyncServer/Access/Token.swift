import SyncCore

/// The secret that a request must show.
package struct Token: Sendable {
  private static let longest = 1000

  package let text: String

  package init(text: String) {
    self.text = text
  }

  package static func random() -> Token { Token(text: unguessableText()) }

  /// The file's one line. No error quotes it.
  package init(contentsOf path: String) throws {
    text = try File.readText(userFile: path).trimmed
    guard !text.isEmpty else {
      throw Failure(.usage, "\(path) is empty; write a long random word into it")
    }
    guard text == text.printableLine, text.utf8.count <= Self.longest else {
      let message = "\(path) must hold the token alone, as one line of up to \(Self.longest) bytes"
      throw Failure(.usage, message)
    }
  }

  /// The time that this takes does not tell how much of a guess is right. A blank counts as a plus,
  /// since that is what becomes of a token in base64 that is pasted into an address.
  func matches(_ guess: String) -> Bool {
    func unified(_ byte: UInt8) -> UInt8 { byte == " " ? UInt8(ascii: "+") : byte }
    let differences = zip(text.utf8, guess.utf8).reduce(0) { sum, pair in
      sum | (unified(pair.0) ^ unified(pair.1))
    }
    return differences == 0 && guess.utf8.count == text.utf8.count
  }
}

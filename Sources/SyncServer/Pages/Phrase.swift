import SyncCore

/// A message of the commands, as a page shows it.
enum Phrase {
  /// With a capital and a full stop.
  static func sentence(of message: String) -> String {
    let stop = message.hasSuffix("?") ? "" : "."
    return message.prefix(1).uppercased() + message.dropFirst() + stop
  }

  /// Its pieces in order. Those that were in backticks are code.
  static func parts(of message: String) -> [JSON] {
    message.parts("`").enumerated().map { index, piece in
      let isCode = !index.isMultiple(of: 2)
      if isCode { return ["text": JSON.null, "code": piece] }
      return ["text": piece, "code": JSON.null]
    }
  }
}

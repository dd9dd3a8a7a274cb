import SyncCore

/// How far a reader has come through one list's arrivals.
///
/// It holds across restarts, `clear` and a rebuilt cache. Save it as its `description`, or through
/// `Codable`.
///
/// ```swift
/// let cursor = ArrivalCursor(savedText)  // nil unless the text is a cursor's
/// ```
public struct ArrivalCursor: Sendable, Hashable {
  let seq: Int
  /// The cache that gave it out. All arrivals in another one are new, also if the clock has gone
  /// back in between.
  let fileInstance: String?

  /// Makes a cursor for the arrivals whose `seq` is higher than this.
  public init(after seq: Int) {
    self.init(seq: seq, fileInstance: nil)
  }

  init(seq: Int, fileInstance: String?) {
    self.seq = seq
    self.fileInstance = fileInstance
  }

  func lastSeen(in instance: String) -> Int {
    fileInstance == nil || fileInstance == instance ? seq : 0
  }
}

extension ArrivalCursor: LosslessStringConvertible {
  /// One word of letters, digits and signs.
  public var description: String { fileInstance.map { "\(seq)@\($0)" } ?? String(seq) }

  /// Reads a cursor's `description`, or an arrival's `seq`.
  public init?(_ description: String) {
    let (number, instance) = description.trimmed.cut(at: "@")
    let isPlain = instance?.utf8.allSatisfy { $0.isLetter || $0.isDigit } ?? true
    guard let seq = Int(number), isPlain else { return nil }
    self.init(seq: seq, fileInstance: instance)
  }
}

extension ArrivalCursor: Codable {
  /// Decodes a cursor from a string.
  public init(from decoder: any Decoder) throws {
    let container = try decoder.singleValueContainer()
    let text = try container.decode(String.self)
    guard let cursor = ArrivalCursor(text) else {
      throw DecodingError.dataCorruptedError(
        in: container, debugDescription: "\(text.quoted) is not a cursor")
    }
    self = cursor
  }

  /// Encodes the cursor as its `description`.
  public func encode(to encoder: any Encoder) throws {
    var container = encoder.singleValueContainer()
    try container.encode(description)
  }
}

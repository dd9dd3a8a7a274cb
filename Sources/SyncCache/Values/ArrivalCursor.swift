import SyncCore

/// How far a reader has come through one list's arrivals.
///
/// It holds across restarts, renames, `clear` and a rebuilt cache. Save it as its `description`, or through
/// `Codable`.
///
/// ```swift
/// let cursor = ArrivalCursor(savedText)  // nil unless the text is a cursor's
/// ```
public struct ArrivalCursor: Sendable, Hashable {
  private static let mostGaps = 100

  private let seq: Int
  /// Names the cache and the list that gave it out. All arrivals in any other are new to it, also
  /// if the clock has gone back in between, or another feed has taken the list's name.
  private let log: String?
  /// Earlier arrivals whose entries were not cached when it passed them, as during an outage of one
  /// of a filter's members. They are read if they come back.
  private let gaps: [ClosedRange<Int>]

  /// Makes a cursor for the arrivals whose `seq` is higher than this.
  public init(after seq: Int) {
    self.init(seq: seq, log: nil)
  }

  init(seq: Int, log: String?, gaps: [ClosedRange<Int>] = []) {
    self.seq = seq
    self.log = log
    self.gaps = gaps
  }

  /// The numbers that are still to be read in a log, in their order.
  func unread(in log: String) -> [ClosedRange<Int>] {
    guard isFor(log) else { return [0...Int.max] }
    return seq < .max ? gaps + [seq + 1...Int.max] : gaps
  }

  /// `rows` are those of each range that is `unread`, in their order.
  func advanced(over rows: [[(seq: Int, isRead: Bool)]], in log: String) -> ArrivalCursor {
    guard let lastRead = rows.joined().last(where: \.isRead)?.seq else { return self }
    let seq = isFor(log) ? max(seq, lastRead) : lastRead
    let missed = rows.flatMap { $0.split(whereSeparator: \.isRead) }
    let gaps = missed.compactMap(Self.range(of:)).filter { $0.upperBound <= seq }
    return ArrivalCursor(seq: seq, log: log, gaps: gaps.suffix(Self.mostGaps))
  }

  /// The same up to a number. From there on, it has yet to read `ranges`.
  func reopening(_ ranges: [ClosedRange<Int>], from start: Int) -> ArrivalCursor {
    let earlier = gaps.filter { $0.upperBound < start }
    let later = ranges.filter { $0.upperBound >= start && $0.lowerBound <= seq }
    return ArrivalCursor(
      seq: seq, log: log, gaps: earlier + later.map { $0.clamped(to: min(start, seq)...seq) })
  }

  /// Whether both are from one list, whatever that was called at the time.
  package func isOfSameList(as other: ArrivalCursor) -> Bool { log != nil && log == other.log }

  package func isOfSameCache(as other: ArrivalCursor) -> Bool {
    log != nil && log?.cut(at: "L").head == other.log?.cut(at: "L").head
  }

  static func range(of rows: ArraySlice<(seq: Int, isRead: Bool)>) -> ClosedRange<Int>? {
    guard let first = rows.first?.seq, let last = rows.last?.seq, first <= last else { return nil }
    return first...last
  }

  private func isFor(_ log: String) -> Bool { self.log == nil || self.log == log }
}

extension ArrivalCursor: LosslessStringConvertible {
  /// One word of letters, digits and signs.
  public var description: String {
    let place = log.map { "\(seq)@\($0)" } ?? String(seq)
    return ([place] + gaps.map { "\($0.lowerBound)-\($0.upperBound)" }).joined(separator: ",")
  }

  /// Reads a cursor's `description`, or an arrival's `seq`.
  public init?(_ description: String) {
    let (place, rest) = description.trimmed.cut(at: ",")
    let (number, log) = place.cut(at: "@")
    let isPlain = log?.utf8.allSatisfy { $0.isLetter || $0.isDigit } ?? true
    guard let seq = Int(number), isPlain else { return nil }
    var gaps: [ClosedRange<Int>] = []
    for text in rest?.parts(",") ?? [] {
      let (head, tail) = text.cut(at: "-")
      guard let first = Int(head), let last = tail.flatMap({ Int($0) }),
        first > gaps.last?.upperBound ?? -1, first <= last, last <= seq
      else { return nil }
      gaps.append(first...last)
    }
    self.init(seq: seq, log: log, gaps: gaps)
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

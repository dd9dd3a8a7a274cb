/// Text that runs on from one edge of a block to the next: a paragraph, an item, a table's row.
struct Passage {
  /// From this length on, text counts as prose in full.
  static let proseLength = 80

  /// The innermost block that it is in.
  let owner: Int
  /// From its first piece of text through its last.
  var nodes: Range<Int>
  var measure = Measure()
  var endsSentence = false
  /// It is in a `pre`.
  var isCode = false

  /// How much it speaks for an article being here. Labels and links count for next to nothing.
  var worth: Double {
    let length = Double(measure.ownLength)
    return length * min(1, length / Double(Self.proseLength)) * (1 - measure.linkDensity)
  }

  var isProse: Bool {
    measure.ownLength >= (endsSentence ? Self.proseLength / 4 : Self.proseLength)
  }
}

/// How much text there is, and of what kind.
struct Measure {
  /// As `readingLength` counts.
  var length = 0
  /// The part of that which is in links, or in furniture within a line.
  var linkLength = 0

  var ownLength: Int { length - linkLength }
  var linkDensity: Double { length == 0 ? 0 : Double(linkLength) / Double(length) }

  static func += (total: inout Measure, part: Measure) {
    total.length += part.length
    total.linkLength += part.linkLength
  }
}

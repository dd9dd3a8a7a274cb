import SyncCore

/// What a list remembers of its items' details, so that it asks only for those that may have changed.
struct DetailNotes: Sendable {
  /// What an item's stored entry was made of.
  enum Content: Sendable, Equatable {
    /// That version of the item, and its details.
    case details(ofVersion: Int)
    /// Details that have failed since.
    case earlierDetails
    case itemAlone
  }

  struct Note: Sendable {
    let content: Content
    /// Set if the details have given it.
    var id: String?
  }

  /// Whether an unchanged list leaves nothing to ask for.
  var isComplete = true
  /// By a checksum of the item's name.
  private var notes: [Int: Note] = [:]

  subscript(item: WaitingItem) -> Note? {
    get { notes[Checksum(item.name).value] }
    set { notes[Checksum(item.name).value] = newValue }
  }
}

// A word for the whole list, and then a line for each item.
extension DetailNotes {
  private static let complete = "complete"
  private static let earlier = "earlier"
  private static let alone = "alone"

  /// Reads no further than the first word.
  static func isComplete(_ text: String?) -> Bool { text?.hasPrefix(complete) == true }

  init(text: String?) {
    isComplete = Self.isComplete(text)
    for line in text?.parts("\n").dropFirst() ?? [] {
      let (name, rest) = line.cut(at: " ")
      guard let key = Int(name), let (word, id) = rest?.cut(at: " ") else { continue }
      let content: Content =
        Int(word).map(Content.details) ?? (word == Self.alone ? .itemAlone : .earlierDetails)
      notes[key] = Note(content: content, id: id.flatMap(JSON.init(text:))?.string)
    }
  }

  var text: String {
    let lines = notes.sorted { $0.key < $1.key }.map { key, note in
      let word =
        switch note.content {
        case .details(let version): String(version)
        case .earlierDetails: Self.earlier
        case .itemAlone: Self.alone
        }
      return [String(key), word, note.id?.json.text].compactMap(\.self).joined(separator: " ")
    }
    return ([isComplete ? Self.complete : "open"] + lines).joined(separator: "\n")
  }
}

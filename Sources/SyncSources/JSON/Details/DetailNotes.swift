import SyncCore

/// What a list remembers of its items' details, so that it asks only for those that may have changed.
struct DetailNotes: Sendable {
  /// What an item's stored entry was made of.
  enum Content: Sendable, Equatable {
    /// That version of the item, and its details.
    case details(ofVersion: Int)
    /// Details that have yet to be confirmed, if there is an entry at all.
    case earlierDetails
    case itemAlone
  }

  struct Note: Sendable {
    var content: Content
    /// Set if the details have given it.
    var id: String?
  }

  /// Whether an unchanged list leaves nothing to ask for.
  var isComplete = true
  /// Whether some items have the same details.
  var hasSharedURLs = false
  /// By a checksum of the item's name.
  private var notes: [Int: Note] = [:]

  subscript(item: WaitingItem) -> Note? {
    get { notes[Checksum(item.name).value] }
    set { notes[Checksum(item.name).value] = newValue }
  }

  /// For a list that has expired, or whose config has changed.
  mutating func outdate() {
    for (key, note) in notes where note.content != .itemAlone {
      notes[key]?.content = .earlierDetails
    }
  }
}

// They follow the first line of a list's state: a line of words for the whole list, and then one for
// each item. As a tree of JSON, those of a long list would take tens of megabytes.
extension DetailNotes {
  private static let complete = "complete"
  private static let shared = "shared"
  private static let earlier = "earlier"
  private static let alone = "alone"

  /// Reads none of the items' lines.
  static func isComplete(in state: String?) -> Bool {
    state?.cut(at: "\n").tail?.hasPrefix(complete) == true
  }

  /// Nil if the list was made without details.
  init?(in state: String?) {
    var lines = (state ?? "").parts("\n").dropFirst()
    guard let words = lines.popFirst()?.words else { return nil }
    isComplete = words.contains(Self.complete)
    hasSharedURLs = words.contains(Self.shared)
    for line in lines {
      let (name, rest) = line.cut(at: " ")
      guard let key = Int(name), let (word, id) = rest?.cut(at: " ") else { continue }
      let content: Content =
        Int(word).map(Content.details) ?? (word == Self.alone ? .itemAlone : .earlierDetails)
      notes[key] = Note(content: content, id: id.flatMap(JSON.init(text:))?.string)
    }
  }

  func state(withFirstLine first: String) -> String {
    var words: [String] = []
    if isComplete { words.append(Self.complete) }
    if hasSharedURLs { words.append(Self.shared) }
    let lines = notes.sorted { $0.key < $1.key }.map { key, note in
      let content =
        switch note.content {
        case .details(let version): String(version)
        case .earlierDetails: Self.earlier
        case .itemAlone: Self.alone
        }
      guard let id = note.id else { return "\(key) \(content)" }
      return "\(key) \(content) \(id.json.text)"
    }
    return ([first, words.joined(separator: " ")] + lines).joined(separator: "\n")
  }
}

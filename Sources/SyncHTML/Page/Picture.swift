import SyncCore

/// Finds the address of the picture that an `img` shows, or would show once its script has run.
enum Picture {
  /// In pixels. It is enough for any column of text, and a larger file would only take room.
  private static let usefulWidth = 1000.0
  /// What `1x` counts as.
  private static let usualWidth = 700.0
  /// Of the attributes of one element; and of the `source` elements before an image.
  private static let mostHolders = 4
  private static let mostSources = 3

  /// Scripts that load pictures late have many names for it, such as `data-lazy-src`.
  static func mayHoldAddress(_ attribute: String) -> Bool {
    guard attribute.hasPrefix("data-") else { return attribute == "src" || attribute == "srcset" }
    let endings = ["src", "srcset", "-original", "-lazy"]
    return endings.contains(where: attribute.hasSuffix)
      && !attribute.containsByte { !$0.isLetter && $0 != "-" }
  }

  /// As it is written. Nil for a tracker, an icon or a placeholder.
  static func address(ofImage index: Int, in tree: PageTree) -> String? {
    let image = tree[index].attributes
    let tag = ImageTag { image[$0.description] }
    for attributes in [image] + sources(ofImage: index, in: tree).suffix(mostSources) {
      if let address = addresses(in: attributes).first(where: tag.showsPicture) { return address }
    }
    return nil
  }

  /// The best first. Where there is a `data-` attribute, `src` is the placeholder; and a set has a
  /// choice of sizes.
  private static func addresses(in attributes: [Attribute]) -> [String] {
    func rank(_ attribute: Attribute) -> Int {
      let isSet = attribute.name.hasSuffix("set")
      if attribute.name.hasPrefix("data-") { return isSet ? 0 : 1 }
      return isSet ? 2 : 3
    }
    let holders = attributes.filter { mayHoldAddress($0.name) }.sorted { rank($0) < rank($1) }
    let addresses = holders.prefix(mostHolders).map {
      $0.name.hasSuffix("set") ? choice(among: $0.value) : $0.value
    }
    // Some such attributes hold a flag, JSON or a template.
    return addresses.compactMap { $0?.trimmed }.filter { address in
      address.containsByte { $0.isOne(of: "./") } && !address.containsByte { $0 == "{" }
    }
  }

  /// The attributes of the `source` elements that come just before an image.
  private static func sources(ofImage index: Int, in tree: PageTree) -> [[Attribute]] {
    let mostNodes = 20
    let parent = tree[index].parent
    guard tree[parent].tag == .picture, index - parent <= mostNodes else { return [] }
    return tree.nodes[parent..<index].filter { $0.tag == .source }.map(\.attributes)
  }

  /// The smallest of a `srcset` that is wide enough, or else its largest. An address may hold
  /// commas, but no blanks.
  private static func choice(among set: String) -> String? {
    var candidates: [(address: String, width: Double)] = []
    var words = set.words[...]
    while let word = words.popFirst() {
      guard !word.hasSuffix(",") else {
        candidates.append((String(word.dropLast()), usualWidth))
        continue
      }
      // With no blank after its comma, the next address is in the same word.
      let following = (words.popFirst() ?? "").cut(at: ",")
      if let address = following.tail?.nonEmpty { words.insert(address, at: words.startIndex) }
      let descriptor = following.head
      let number = Double(descriptor.dropLast()) ?? 1
      candidates.append((word, descriptor.hasSuffix("w") ? number : number * usualWidth))
    }
    candidates.sort { $0.width < $1.width }
    return (candidates.first { $0.width >= usefulWidth } ?? candidates.last)?.address
  }
}

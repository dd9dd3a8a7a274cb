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

  private static let wordsForPreview: Set = ["blur", "blurred", "blurry", "placeholder", "lqip"]
  /// How many nodes after a preview its picture may come.
  private static let reachOfPreview = 12

  /// As it is written. Nil for a tracker, an icon or a placeholder.
  static func address(ofImage index: Int, in tree: PageTree) -> String? {
    let image = tree[index].attributes
    let tag = ImageTag(attributes: image)
    for attributes in [image] + sources(ofImage: index, in: tree).suffix(mostSources) {
      if let address = addresses(in: attributes).first(where: tag.showsPicture) { return address }
    }
    return nil
  }

  /// Whether an `img` only stands in for the one that follows it: for browsers without scripts, or
  /// until that has loaded.
  static func isPreview(_ index: Int, in tree: PageTree) -> Bool {
    let following = tree.nodes.indices.dropFirst(index + 1).prefix(reachOfPreview)
    let next = following.first { tree[$0].tag == .img || !tree.text[tree[$0].text].trimmed.isEmpty }
    guard let next, tree[next].tag == .img, address(ofImage: next, in: tree) != nil else {
      return false
    }
    let image = tree[index].attributes
    let names = image["class"].map { ElementName($0).words } ?? []
    if image["aria-hidden"] == "true" || names.contains(where: wordsForPreview.contains) {
      return true
    }
    let noscript = tree.ancestors(of: next).prefix { $0 > index }.first {
      tree[$0].tag == .noscript
    }
    // A `noscript` in a figure of its own has another picture.
    return noscript.map { tree[$0].parent < index } ?? false
  }

  /// The best first. Where there is a `data-` attribute, `src` is the placeholder; and a set has a
  /// choice of sizes.
  private static func addresses(in attributes: [Attribute]) -> [String] {
    func setsFirst(_ holders: [Attribute]) -> [Attribute] {
      holders.filter { $0.name.hasSuffix("set") } + holders.filter { !$0.name.hasSuffix("set") }
    }
    let named = setsFirst(attributes.filter { LatePicture.isNamed($0.name) })
    let plain = setsFirst(attributes.filter { $0.name == "src" || $0.name == "srcset" })
    let guessed = plain.count > 1 ? [] : LatePicture.holders(among: attributes)
    let addresses = ((named + guessed).prefix(mostHolders) + plain.prefix(2)).map { holder in
      holder.name.hasSuffix("src") ? holder.value : choice(among: holder.value)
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

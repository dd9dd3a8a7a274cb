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
    let image = tree[index].attributes
    guard let next = picture(after: index, in: tree),
      Set([image["alt"], tree[next.index].attributes["alt"]].compactMap { $0?.nonEmpty }).count <= 1
    else { return false }
    if isMarkedAsPreview(image), !isMarkedAsPreview(tree[next.index].attributes) { return true }
    let wrappers = tree.ancestors(of: next.index).prefix { $0 > index }
    guard let noscript = wrappers.first(where: { tree[$0].tag == .noscript }) else { return false }
    let frame = tree[noscript].parent
    let isInSameFrame =
      frame == tree[index].parent
      || frame < index && tree.extent(of: frame).count <= 2 * reachOfPreview
    let isOfSameWidth = image["width"].map { $0 == tree[next.index].attributes["width"] } ?? false
    let standsInForNext = picture(after: next.index, in: tree)?.address == next.address
    return isInSameFrame && (isOfSameWidth || LatePicture.isFile(next.address)) && !standsInForNext
  }

  /// One that comes soon, and before any text.
  private static func picture(after index: Int, in tree: PageTree) -> (index: Int, address: String)?
  {
    let following = tree.nodes.indices.dropFirst(index + 1).prefix(reachOfPreview)
    let next = following.first { tree[$0].tag == .img || !tree.text[tree[$0].text].trimmed.isEmpty }
    guard let next, tree[next].tag == .img else { return nil }
    return address(ofImage: next, in: tree).map { (next, $0) }
  }

  /// With a late address of its own, it is only blurred until that has loaded.
  private static func isMarkedAsPreview(_ image: [Attribute]) -> Bool {
    guard !image.contains(where: { LatePicture.isNamed($0.name) }) else { return false }
    let names = image["class"].map { ElementName($0).words } ?? []
    return image["aria-hidden"] == "true" || names.contains(where: wordsForPreview.contains)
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

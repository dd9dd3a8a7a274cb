import SyncCore

/// An `img`, which is often no picture but a tracker, an emoji, a button or a placeholder.
struct ImageTag {
  /// In pixels. Anything narrower or lower is an icon at best.
  private static let leastSide = 48
  private static let sides = ["width", "height"]
  private static let longestAddress = 2000
  private static let furnitureClasses = ["emoji", "smiley", "avatar"]
  /// Parts of the addresses of images that state no size.
  private static let furnitureAddresses = [
    "/~r/", "/~ff/", "/~/i/", "/emoji/", "/smilies/", "gravatar.com/", "doubleclick.net/",
    "stats.wordpress.com/", "feeds.wordpress.com/", "pixel.wp.com/", "shields.io/",
    "/pixel.gif", "/pixel.png", "/spacer.gif", "/blank.gif", "/1x1.",
  ]

  let attributes: [Attribute]

  /// Nil if this is no picture to show beside a post.
  var pictureAddress: String? {
    guard let address, showsPicture(at: address), !Self.isDrawing(address) else { return nil }
    return Style(attributes["style"]).isHidden ? nil : address
  }

  func showsPicture(at address: String) -> Bool {
    guard Self.isUsable(address), !isSmall else { return false }
    let classes = ArraySlice((attributes["class"] ?? "").utf8)
    let addressBytes = ArraySlice(address.lowercased().utf8)
    return !Self.furnitureClasses.contains { classes.offset(of: $0) != nil }
      && !Self.furnitureAddresses.contains { addressBytes.offset(of: $0) != nil }
  }

  /// A drawing is mostly a badge or a formula, and is never saved, since it can carry scripts.
  static func isDrawing(_ address: String) -> Bool {
    address.lowercased().cut(at: "?").head.hasSuffix(".svg")
  }

  private var address: String? {
    // A lazily loaded picture has a placeholder in `src`, so that comes last.
    let named = attributes.filter { LatePicture.isNamed($0.name) && !$0.name.hasSuffix("set") }
    let plain = ["src", "srcset"].flatMap { name in attributes.filter { $0.name == name } }
    let addresses = (named + LatePicture.holders(among: attributes) + plain).lazy.map {
      let isWhole = $0.name.hasSuffix("src")
      return isWhole ? $0.value.trimmed : $0.value.words.first ?? ""
    }
    return addresses.first { $0.containsByte { $0.isOne(of: "./") } && Self.isUsable($0) }
      ?? attributes["src"]
  }

  /// As opposed to `data:`, `cid:` and the like.
  private static func isUsable(_ address: String) -> Bool {
    guard address.utf8.count <= longestAddress else { return false }
    let (scheme, rest) = address.lowercased().cut(at: ":")
    let hasScheme = rest != nil && scheme.utf8.allSatisfy(\.isLetter)
    return !hasScheme || scheme == "http" || scheme == "https"
  }

  private var isSmall: Bool {
    let style = Style(attributes["style"])
    return Self.sides.contains { side in
      guard let length = style[side] ?? attributes[side] else { return false }
      let digits = length.utf8.prefix(while: \.isDigit)
      let unit = String(Substring(length.utf8[digits.endIndex...]))
      guard let number = Int(Substring(digits)), unit.isEmpty || unit.hasPrefix("px") else {
        return false
      }
      return number < Self.leastSide
    }
  }
}

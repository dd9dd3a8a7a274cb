import SyncCore

/// The address that a script would put in the place of a picture's placeholder. Scripts keep it in
/// `data-` attributes of all kinds of names, beside others that hold anything else.
enum LatePicture {
  private static let wordsForPlaceholder = [
    "placeholder", "blank", "spacer", "transparent", "lazy", "loading", "loader", "lqip", "blur",
    "grey.", "gray.", "empty.", "pixel.", "1x1",
  ]
  private static let extensions = [".jpg", ".jpeg", ".png", ".gif", ".webp", ".avif"]

  /// Whether an attribute is known by its name to hold it, as `data-lazy-src` is.
  static func isNamed(_ attribute: String) -> Bool {
    attribute.hasPrefix("data-")
      && ["src", "srcset", "-original", "-lazy"].contains(where: attribute.hasSuffix)
  }

  /// By their values, those of an `img`'s attributes that seem to hold it, the likeliest first. There is
  /// none if the `img` shows its picture already.
  static func holders(among attributes: [Attribute]) -> [Attribute] {
    let source = attributes["src"]?.asciiLowercased ?? "data:"
    let names = (source.parts("/").last ?? "") + " " + (attributes["class"]?.asciiLowercased ?? "")
    guard source.hasPrefix("data:") || source == "#" || mentionsPlaceholder(names) else {
      return []
    }
    let holders = attributes.filter { attribute in
      attribute.name.hasPrefix("data-")
        && !mentionsPlaceholder(attribute.name.replacing("lazy", with: ""))
    }
    let files = holders.filter { isFile($0.value) }
    // Without a real picture to lose, any address will do.
    let isWithoutPicture = source.hasPrefix("data:") || !isFile(source) || source.hasSuffix(".gif")
    let addresses = holders.filter { $0.value.isWebAddress || $0.value.hasPrefix("/") }
    return isWithoutPicture ? files + addresses : files
  }

  static func mentionsPlaceholder(_ text: String) -> Bool {
    let bytes = ArraySlice(text.utf8)
    return wordsForPlaceholder.contains { bytes.offset(of: $0) != nil }
  }

  /// It may be the first of a set.
  private static func isFile(_ value: String) -> Bool {
    let address = String(utf8: value.utf8.prefix { !$0.isBlank && $0 != "?" }).asciiLowercased
    return extensions.contains(where: address.hasSuffix)
  }
}

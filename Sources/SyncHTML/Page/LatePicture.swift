import SyncCore

/// The address that a script would put in the place of a picture's placeholder. Scripts keep it in
/// `data-` attributes of all kinds of names, beside others that hold anything else.
enum LatePicture {
  /// A placeholder's file has a name of these words alone, as `ajax-loader.gif` has.
  private static let wordsOfPlaceholders = Set(
    """
    blank spacer transparent trans clear lazy lazyload load loading loader ajax spinner blur grey gray
    empty pixel default px x
    """.words)
  /// Or it has one of these.
  private static let namesOfPlaceholders = ["placeholder", "lqip"]
  /// Attributes with these in their names lead to a page, or to a lesser picture.
  private static let namesOfOthers =
    namesOfPlaceholders + ["link", "href", "-pin-", "thumb", "blur"]
  private static let extensions = [".jpg", ".jpeg", ".png", ".gif", ".webp", ".avif"]

  /// Whether an attribute is known by its name to hold it, as `data-lazy-src` is.
  static func isNamed(_ attribute: String) -> Bool {
    attribute.hasPrefix("data-")
      && ["src", "srcset", "-original", "-lazy"].contains(where: attribute.hasSuffix)
  }

  /// By their values, those of an `img`'s attributes that seem to hold it, the likeliest first. There is
  /// none if the `img` shows its picture already.
  static func holders(among attributes: [Attribute]) -> [Attribute] {
    let isWithoutPicture = attributes["src"].map(isPlaceholder) ?? true
    let classes = attributes["class"]?.asciiLowercased.words ?? []
    let isToBeLoaded = classes.contains { $0.contains("lazy") && !$0.hasSuffix("loaded") }
    guard isWithoutPicture || isToBeLoaded else { return [] }
    let holders = attributes.filter { attribute in
      attribute.name.hasPrefix("data-") && !namesOfOthers.contains(where: attribute.name.contains)
    }
    let files = holders.filter { isFile($0.value) }
    // Without a real picture to lose, any address will do.
    let addresses = holders.filter { $0.value.isWebAddress || $0.value.hasPrefix("/") }
    return isWithoutPicture ? files + addresses : files
  }

  private static func isPlaceholder(_ source: String) -> Bool {
    if source.hasPrefix("data:") || source == "#" || source == "about:blank" { return true }
    let file = source.cut(at: "?").head.parts("/").last ?? ""
    let words = ElementName(file.cut(at: ".").head).words
    return words.contains(where: namesOfPlaceholders.contains)
      || !words.isEmpty && words.allSatisfy(wordsOfPlaceholders.contains)
  }

  /// It may be the first of a set.
  static func isFile(_ value: String) -> Bool {
    let address = String(utf8: value.utf8.prefix { !$0.isBlank && $0 != "?" }).asciiLowercased
    return extensions.contains(where: address.hasSuffix)
  }
}

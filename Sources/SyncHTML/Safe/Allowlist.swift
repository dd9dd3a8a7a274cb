import SyncCore

/// The elements and attributes that safe HTML may have. Whatever else a page has is left out, with
/// its text kept.
struct Allowlist {
  private static let longestAddress = 2000
  private static let largestNumber = 10_000

  let layout: Layout
  /// Makes a link absolute.
  let resolve: (String) -> String?
  /// Gives the address from which a picture is to be loaded; nil to link to it instead.
  var locatePicture: (String) -> String? = { $0 }

  /// The block that a node becomes within another. No item or cell is without its list or table, so
  /// none can end one of the page that shows it.
  func block(for index: Int, within parent: Tag?) -> SafeWriter.Element? {
    let node = layout.tree[index]
    guard parent != .pre, parent?.isHeading != true else { return nil }
    switch (node.tag, parent) {
    case (.td, .tr), (.th, .tr):
      return SafeWriter.Element(node.tag, numbers("colspan", "rowspan", of: node))
    case (.li, .ol):
      return SafeWriter.Element(.li, numbers("value", of: node))
    case (.tr, .table), (.caption, .table), (.li, .ul), (.dt, .dl), (.dd, .dl):
      return SafeWriter.Element(node.tag)
    case (_, .table), (_, .tr):
      return nil
    case (.table, _):
      return layout.isDataTable[index] ? SafeWriter.Element(.table) : nil
    case (.ol, _):
      let isReversed = node.attributes.contains { $0.name == "reversed" }
      let direction = isReversed ? [Attribute(name: "reversed", value: "")] : []
      return SafeWriter.Element(.ol, numbers("start", of: node) + direction)
    case (.pre, _), (.blockquote, _), (.ul, _), (.dl, _), (.figure, _):
      return SafeWriter.Element(node.tag)
    default:
      return node.tag.isHeading ? SafeWriter.Element(node.tag) : nil
    }
  }

  func inline(for index: Int) -> SafeWriter.Element? {
    let node = layout.tree[index]
    switch node.tag {
    case .a:
      guard let address = node.attributes["href"].flatMap(address) else { return nil }
      return SafeWriter.Element(.a, [Attribute(name: "href", value: address)])
    case .tt, .samp:
      return SafeWriter.Element(.code)
    case .em, .i, .strong, .b, .s, .del, .ins, .u, .mark, .sub, .sup, .code, .kbd, .q, .cite, .ruby,
      .rt:
      return SafeWriter.Element(node.tag)
    default:
      return nil
    }
  }

  /// Nil if an `img` shows no picture. The element is a link if the picture is not to be loaded.
  func picture(for index: Int) -> (element: SafeWriter.Element, address: String)? {
    let node = layout.tree[index]
    guard let address = Picture.address(ofImage: index, in: layout.tree).flatMap(address),
      !Picture.isPreview(index, in: layout.tree)
    else { return nil }
    guard let location = locatePicture(address) else {
      return (SafeWriter.Element(.a, [Attribute(name: "href", value: address)]), address)
    }
    let attributes = [
      Attribute(name: "src", value: location),
      Attribute(name: "alt", value: description(ofPicture: index) ?? ""),
    ]
    return (SafeWriter.Element(.img, attributes + numbers("width", "height", of: node)), address)
  }

  func description(ofPicture index: Int) -> String? {
    layout.tree[index].attributes["alt"].flatMap(PlainText.line(_:))
  }

  private func address(_ reference: String) -> String? {
    guard reference.utf8.count <= Self.longestAddress, let url = resolve(reference) else {
      return nil
    }
    return url.isWebAddress && url.utf8.count <= Self.longestAddress ? url : nil
  }

  private func numbers(_ names: String..., of node: PageTree.Node) -> [Attribute] {
    names.compactMap { name in
      guard let number = node.attributes[name].flatMap({ Int($0) }),
        (0...Self.largestNumber).contains(number)
      else { return nil }
      return Attribute(name: name, value: String(number))
    }
  }
}

import SyncCore

/// What a web page says of itself.
package struct HTMLHead {
  package struct Link {
    /// Its `rel`, in lower case.
    package let relation: String?
    /// In lower case.
    package let mediaType: String?
    /// As it is written.
    package let address: String
  }

  /// Some pages have their links after a long run of scripts.
  private static let searchLength = 4_000_000

  package private(set) var links: [Link] = []

  /// `charset` is the label from the headers.
  package init(_ page: [UInt8], charset: String?) throws {
    let start = Array(page.prefix(Self.searchLength))
    var tags = HTMLTokenizer(try TextEncoding.of(page: start, headerLabel: charset).decode(start))
    while tags.skip(toStartTag: "link") {
      guard let address = tags["href"] else { continue }
      links.append(
        Link(
          relation: tags["rel"]?.lowercased(), mediaType: tags["type"]?.lowercased(),
          address: address))
    }
  }
}

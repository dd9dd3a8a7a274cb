import FoundationEssentials
import SyncCache
import SyncCore
import SyncHTML

// A list as an Atom feed, by RFC 4287. It names no address of its own, which would hold the token.
extension Page {
  package var atom: String {
    let updated = entries.map(\.firstSeenAt).max() ?? list.refreshedAt ?? Date(unixSeconds: 0)
    let head = [
      #"<?xml version="1.0" encoding="utf-8"?>"#,
      #"<feed xmlns="http://www.w3.org/2005/Atom">"#,
      element("id", "urn:syncworker:list:" + list.name.percentEncoded),
      // Each source's `latest` has the same title, which would not tell them apart in a feed reader.
      element("title", list.isMixed ? list.name : list.title ?? list.name),
      element("updated", updated.atomText),
      // An entry with no author of its own needs one here.
      "<author>\(element("name", list.source))</author>",
      element("generator", "syncworker"),
    ]
    return (head + entries.map(\.atom) + ["</feed>\n"]).joined(separator: "\n")
  }
}

extension Entry {
  private var updatedAt: Date { publishedAt ?? firstSeenAt }

  fileprivate var atom: String {
    let parts = [
      element("id", "urn:syncworker:entry:\(source.percentEncoded):\(id.percentEncoded)"),
      element("title", headline),
      element("updated", updatedAt.atomText),
      publishedAt.map { element("published", $0.atomText) },
      author.map { "<author>\(element("name", $0))</author>" },
      (url ?? discussionURL).map { link("alternate", to: $0) },
      discussionURL.map { link("replies", to: $0, type: "text/html") },
    ]
    let lines = parts.compactMap { $0 } + atomEnclosures + [atomContent].compactMap { $0 }
    return "<entry>\n" + lines.map { "  \($0)\n" }.joined() + "</entry>"
  }

  private var atomEnclosures: [String] {
    enclosures.map { link("enclosure", to: $0.url, type: $0.type) }
  }

  /// An entry with no link must have content.
  private var atomContent: String? {
    if let safe = SafeFragment(html, of: self, locatePicture: { $0 }) {
      return #"<content type="html">\#(safe.html.escapedForMarkup)</content>"#
    }
    guard text != nil || url == nil else { return nil }
    return element("content", text ?? headline)
  }
}

extension Date {
  /// The year has to have four digits.
  fileprivate var atomText: String {
    let earliest = Date(unixSeconds: -30_610_224_000)
    let latest = Date(unixSeconds: 253_402_300_799)
    return min(max(self, earliest), latest).formatted(utc: "%Y-%m-%dT%H:%M:%SZ")
  }
}

private func element(_ name: String, _ text: String) -> String {
  "<\(name)>\(text.escapedForMarkup)</\(name)>"
}

private func link(_ relation: String, to url: String, type: String? = nil) -> String {
  let typeAttribute = type.map { #" type="\#($0.escapedForMarkup)""# } ?? ""
  return #"<link rel="\#(relation)"\#(typeAttribute) href="\#(url.escapedForMarkup)"/>"#
}

import FoundationEssentials
import SyncCache
import SyncCore
import SyncHTML

// A list as an Atom feed, by RFC 4287. It names no address of its own, which would hold the token.
extension Page {
  package var atom: String {
    let updated =
      entries.map { $0.editedAt ?? $0.firstSeenAt }.max() ?? list.refreshedAt
      ?? Date(unixSeconds: 0)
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
  /// An edit always makes it later, since a feed reader looks at nothing else.
  private var updatedAt: Date { editedAt ?? min(publishedAt ?? firstSeenAt, firstSeenAt) }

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
    enclosures.map { file in
      let type = file.type.flatMap { $0.isMediaType ? $0 : nil }
      return link("enclosure", to: file.url, type: type, length: file.length)
    }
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

private func link(_ relation: String, to url: String, type: String? = nil, length: Int? = nil)
  -> String
{
  let attributes = [
    ("rel", relation), ("type", type), ("length", length?.description), ("href", url.asIRI),
  ]
  let written = attributes.compactMap { name, value in
    value.map { #"\#(name)="\#($0.escapedForMarkup)""# }
  }
  return "<link \(written.joined(separator: " "))/>"
}

extension String {
  /// As `audio/mpeg` is, and `mp3` is not. It may have parameters.
  fileprivate var isMediaType: Bool {
    let names = cut(at: ";").head.trimmed.parts("/")
    let hasValues = parts(";").dropFirst().allSatisfy { $0.contains("=") }
    return names.count == 2 && hasValues && !containsByte { $0 < UInt8(ascii: " ") }
      && names.allSatisfy { name in
        !name.isEmpty
          && !name.containsByte { !$0.isLetter && !$0.isDigit && !$0.isOne(of: "!#$&^_.+-") }
      }
  }

  /// A link is stored as its origin wrote it, which may be with signs that only browsers allow.
  fileprivate var asIRI: String {
    let bytes = unicodeScalars.flatMap { scalar in
      scalar.isASCII || scalar.isAllowedInIRI
        ? Array(scalar.utf8) : scalar.utf8.flatMap(\.percentEscape.utf8)
    }
    let path = bytes[...].after("//").drop { !$0.isOne(of: "/?#") }
    let startOfFragment = path.firstIndex(of: UInt8(ascii: "#"))
    var iri: [UInt8] = []
    for (index, byte) in bytes.enumerated() {
      let isAllowed =
        switch byte {
        case "%":
          bytes[index...].dropFirst().prefix(2).count {
            $0.isDigit || $0.lowercased.isOne(of: "abcdef")
          } == 2
        case "[", "]": index < path.startIndex
        case "#": index == startOfFragment
        default: !UTF8.isASCII(byte) || (byte.isVisibleASCII && !byte.isOne(of: "\"<>\\^`{|}"))
        }
      if isAllowed { iri.append(byte) } else { iri += byte.percentEscape.utf8 }
    }
    return String(utf8: iri)
  }
}

extension Unicode.Scalar {
  /// Beyond ASCII, by RFC 3987.
  fileprivate var isAllowedInIRI: Bool {
    switch value {
    case 0xA0...0xD7FF, 0xF900...0xFFEF, 0x10000...0xDFFFF: !properties.isNoncharacterCodePoint
    default: false
    }
  }
}

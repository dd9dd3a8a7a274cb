import FoundationEssentials
import SyncCore
import SyncHTML

/// The content of an element that holds prose.
enum PostBody {
  case html(String)
  case text(String)
  /// From a place for HTML, but without a tag, as show notes often are.
  case textInHTML(html: String, text: String)

  /// Parts of the names of the other types that may hold prose.
  private static let typesOfProse = ["octet-stream", "markdown", "text"]

  /// Nil if there is nothing to read.
  init?(_ element: Element, format: XMLFeed.Format) {
    let type = element["type"]?.lowercased()
    if element.hasMarkup {
      guard let html = type == "xhtml" ? element.unwrappedContent : element.content else {
        return nil
      }
      self = .html(html)
      return
    }
    guard let content = Self.decodedContent(of: element, type: type) else { return nil }
    let isHTML = type?.contains("html") == true
    switch element.name {
    case "content:encoded", "body":
      self.init(mayBeHTML: content)
    case "content", "description", "summary":
      if format == .rss {
        self.init(mayBeHTML: content)
      } else {
        self = isHTML ? .html(content) : .text(content)
      }
    case "title":
      self = isHTML ? .html(content) : .text(content)
    default:
      // The other vocabularies ask for plain text, and often get HTML.
      let isUndeclaredHTML = type == nil && PlainText.isSurelyHTML(content)
      self = isHTML || isUndeclaredHTML ? .html(content) : .text(content)
    }
  }

  private init(mayBeHTML content: String) {
    guard !PlainText.hasTags(content), let text = PlainText.lines(Entities.decoded(content)) else {
      self = .html(content)
      return
    }
    // Most often they are the same, and can share their memory.
    self = .textInHTML(html: content, text: text.utf8.elementsEqual(content.utf8) ? content : text)
  }

  /// Atom 0.3 says when content is in base64. In Atom 1.0 it is if its type is no text.
  private static func decodedContent(of element: Element, type: String?) -> String? {
    let isBinary = type.map(isBinary(type:)) ?? false
    let isEncoded = element["mode"]?.equalsIgnoringCase("base64") ?? isBinary
    guard isEncoded, let data = element.content.flatMap(decoded(base64:)) else {
      return element.content
    }
    guard isBinary else { return String(utf8: data).trimmed.nonEmpty }
    let mayBeProse = typesOfProse.contains { type?.contains($0) == true }
    guard mayBeProse, !data.contains(0) else { return nil }
    return String(validating: data, as: UTF8.self)?.trimmed.nonEmpty
  }

  /// It may be in lines, and may lack its padding.
  private static func decoded(base64 text: String) -> Data? {
    let groupLength = 4
    var digits = Data(text.utf8.lazy.filter { !$0.isBlank })
    let mayBeWords = text.trimmed.utf8.contains(UInt8(ascii: " "))
    while !mayBeWords, !digits.count.isMultiple(of: groupLength) {
      digits.append(UInt8(ascii: "="))
    }
    return Data(base64Encoded: digits)
  }

  private static func isBinary(type: String) -> Bool {
    let essence = type.cut(at: ";").head.trimmed
    let isText = essence.hasPrefix("text/") || essence.hasSuffix("xml") || essence.hasSuffix("html")
    return essence.utf8.contains(UInt8(ascii: "/")) && !isText
  }
}

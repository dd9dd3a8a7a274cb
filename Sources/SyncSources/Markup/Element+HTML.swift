import SyncCore

extension Element {
  /// The content, written out as HTML.
  var innerHTML: String {
    var html = ""
    for node in nodes {
      switch node {
      case .element(let child): html += child.outerHTML
      case .text(let text): html += Self.escaped(text)
      }
    }
    return html
  }

  private var outerHTML: String {
    let isVoid = nodes.isEmpty && HTML4.kind(ofElement: name) == .void
    return isVoid ? startTag : "\(startTag)\(innerHTML)</\(name)>"
  }

  private var startTag: String {
    var tag = "<\(name)"
    for attribute in attributes {
      tag += " \(attribute.name)=\"\(Self.escaped(attribute.value))\""
    }
    return tag + ">"
  }

  private static func escaped(_ text: String) -> String {
    var bytes: [UInt8] = []
    for byte in text.utf8 {
      switch byte {
      case "&": bytes += "&amp;".utf8
      case "<": bytes += "&lt;".utf8
      case ">": bytes += "&gt;".utf8
      case "\"": bytes += "&quot;".utf8
      default: bytes.append(byte)
      }
    }
    return String(utf8: bytes)
  }
}

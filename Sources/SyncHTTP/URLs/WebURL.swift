import SyncCore

/// An absolute http or https URL, parsed and normalised by libcurl.
package struct WebURL: Sendable {
  /// Stands for a URL where there is none, and so shares its host and its login with nothing.
  package static let nowhere = WebURL(normalized: "http://nowhere.invalid/")

  /// The path and the query are a secret as a whole.
  package var isSecret = false
  /// It is in the config, or a URL that is has led to it. So its `RandomParts` are not shown.
  package var isConfigured = false
  private var parts: URLParts

  package init?(_ text: String) {
    guard let normalized = URLParser.normalize(text) else { return nil }
    self.init(normalized: normalized)
  }

  init(normalized text: String) {
    parts = URLParts(text)
  }

  /// The whole URL, secrets included. Show and store `redacted` instead, unless the URL came from
  /// content.
  package var text: String { parts.text }
  package var isSecure: Bool { parts.isSecure }
  /// `name` or `name:password`.
  var login: String? { parts.login }
  /// Nil if it cannot be asked, since its host has no form in ASCII.
  var requestText: String? { parts.requestText }
  /// The scheme, the host in ASCII and the port: the boundary that secrets do not cross.
  package var origin: String { parts.origin }
  package var path: String { parts.path }
  /// The parameters as they are written, still percent-encoded.
  package var query: [String] { parts.query }
  /// The text is the origin and the path, and nothing else.
  var isBare: Bool { parts.isBare }

  /// In lower case, and without the brackets of an IPv6 address.
  package var host: String {
    let ipv6Address = hostAndPort.after(prefix: "[")?.cut(at: "]").head
    return ipv6Address ?? hostAndPort.cut(at: ":").head
  }

  var port: Int {
    let written = hostAndPort.cut(at: "]").tail ?? hostAndPort
    return written.cut(at: ":").tail.flatMap { Int($0) } ?? (isSecure ? 443 : 80)
  }

  /// The host, without the dot that may end a fully qualified name.
  package var hostName: String { host.hasSuffix(".") ? String(host.dropLast()) : host }

  /// Whether the host has this name, which is in lower case, or is one of its subdomains.
  package func isWithin(domain: String) -> Bool {
    let name = hostName
    return name == domain || name.hasSuffix("." + domain)
  }

  /// Resolves a link. Nil unless the result is an http or https URL.
  package func resolving(_ reference: String) -> WebURL? {
    guard let target = URLParser.resolve(reference, against: text) else { return nil }
    // Where a secret URL leads may repeat its path.
    return replaced(by: target)
  }

  package func parameter(_ name: String) -> String? {
    let values = query.compactMap { $0.after(prefix: name + "=") }
    return values.first.map(Self.unescape)
  }

  /// This URL with more path, and with parameters that replace any of the same name.
  package func appending(_ morePath: String = "", query added: [(String, String)] = []) -> WebURL {
    let replacedNames = added.map { name, _ in Self.escape(name) }
    let keptParameters = query.filter { !replacedNames.contains($0.cut(at: "=").head) }
    let newParameters = added.map { name, value in "\(Self.escape(name))=\(Self.escape(value))" }

    let wouldDoubleSlash = path.hasSuffix("/") && !morePath.isEmpty
    let ownPath = wouldDoubleSlash ? String(path.dropLast()) : path
    let text = text(login: login, path: ownPath + morePath, query: keptParameters + newParameters)
    return replaced(by: text)
  }

  /// Another URL, which is as secret as this one.
  func replaced(by normalized: String) -> WebURL {
    var url = self
    url.parts = URLParts(normalized)
    return url
  }

  /// The text of a URL of the same origin, with no fragment.
  func text(login: String?, path: String, query: [String]) -> String {
    var text = parts.writtenOrigin
    if let login {
      let scheme = Self.scheme(isSecure: isSecure)
      text = "\(scheme)\(login)@\(text.after(prefix: scheme) ?? "")"
    }
    text += path
    if !query.isEmpty {
      text += "?" + query.joined(separator: "&")
    }
    return text
  }

  private var hostAndPort: String { origin.after(prefix: Self.scheme(isSecure: isSecure)) ?? "" }

  private static func scheme(isSecure: Bool) -> String { isSecure ? "https://" : "http://" }
}

// The parts follow from the text.
extension WebURL: Hashable {
  package static func == (left: WebURL, right: WebURL) -> Bool {
    left.text == right.text && left.isSecret == right.isSecret
  }

  package func hash(into hasher: inout Hasher) { hasher.combine(text) }
}

import SyncCore
import SyncHTTP

/// A body to decode: a new one, or the saved one that the origin has confirmed.
package struct Reply: Sendable {
  /// The URL after redirects.
  package let url: WebURL
  package let contentType: String?
  package let body: [UInt8]
  package let fetchNumber: FetchNumber

  package init(url: WebURL, contentType: String?, body: [UInt8], fetchNumber: FetchNumber) {
    self.url = url
    self.contentType = contentType
    self.body = body
    self.fetchNumber = fetchNumber
  }

  var charset: String? {
    let parameters = contentType?.lowercased().parts(";") ?? []
    let value = parameters.compactMap { $0.trimmed.after(prefix: "charset=") }.first
    return value?.replacing("\"", with: "")
  }

  func json() throws -> JSON {
    let text = Charset.utf8(from: body, labels: [charset ?? "utf-8"])
    do {
      return try JSON(parsing: text)
    } catch {
      let isMarkup = text.first { !$0.isBlank } == UInt8(ascii: "<")
      if isMarkup { throw Failure.invalidData("expected JSON, but got a web page (a login page?)") }
      throw Failure.invalidData("not JSON: \(error)")
    }
  }
}

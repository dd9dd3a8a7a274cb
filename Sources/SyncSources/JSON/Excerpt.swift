import FoundationEssentials
import SyncCore
import SyncHTML
import SyncHTTP

/// Quotes what a server says of a failure: briefly, on one line, and without the request's secrets.
package struct Excerpt: Sendable {
  private static let length = 200
  /// No more of a body is looked at.
  private static let searchLength = 65536
  /// Where APIs put their message, or the object or the array that has it.
  private static let messageKeys = [
    "error_description", "message", "error_message", "errorMessage", "reason", "detail", "error",
    "errors", "msg",
  ]

  private let secrets: [String]

  package init(secrets: [String]) {
    // A URL's login travels in base64, and a server may quote that header.
    let logins = secrets.filter { $0.contains(":") }.map(WebURL.unescape)
    self.secrets = secrets + logins.map { Data($0.utf8).base64EncodedString() }
  }

  /// For a status of 400 or more.
  package func failure(of response: Response) -> Failure {
    var failure = response.failure
    let text = text(of: response.body)
    if let text, !failure.description.hasSuffix(text) { failure.description += ": " + text }
    return failure
  }

  /// For an error that came with a 200, or a document that holds one.
  func failure(reportedIn error: JSONSlice) -> Failure {
    let message = cleaned(Self.message(in: error) ?? (try? error.text()) ?? "")
    return Failure(.refused, "the API reports an error: \(message ?? "(no message)")")
  }

  /// Throws, with the start of the reply, if that is not JSON; and if it reports an error beside its
  /// data, as GraphQL does with a 200.
  func json(in body: [UInt8], answeringPost: Bool = false) throws -> JSONSlice {
    let json: JSONSlice
    do {
      json = try JSONSlice(reply: body)
    } catch let failure as Failure {
      // Of JSON that is only broken somewhere, the start says nothing.
      let isOtherText = body.firstVisibleASCII?.isOne(of: "{[") == false
      throw Self.failure(failure, quoting: isOtherText ? text(of: body) : nil)
    }
    if let error = json["errors"].elements?.first(where: { _ in true }),
      answeringPost || json.child(at: "data") != nil
    {
      throw failure(reportedIn: error)
    }
    return json
  }

  /// Adds the document's own error message, if it has one, to a failure of `read`.
  func quotingError<Value>(in json: JSONSlice, during read: () throws -> Value) throws -> Value {
    do {
      return try read()
    } catch let failure as Failure {
      let message = json.members == nil ? nil : Self.message(in: json)
      throw Self.failure(failure, quoting: message.flatMap(cleaned))
    }
  }

  private static func failure(_ failure: Failure, quoting text: String?) -> Failure {
    text.map { Failure(failure.kind, "\(failure); it says: \($0)") } ?? failure
  }

  /// Nil for a body that is empty, or is no text.
  private func text(of body: [UInt8]) -> String? {
    let start = Array(body.prefix(Self.searchLength))
    if let json = try? JSONSlice(start) {
      return (Self.message(in: json) ?? (try? json.text())).flatMap(cleaned)
    }
    guard !start.contains(0) else { return nil }
    let text = Secrets.scrub(String(utf8: start), of: secrets)
    return start.firstVisibleASCII == UInt8(ascii: "<")
      ? PlainText.from(html: text).flatMap(cleaned) : cleaned(text)
  }

  private static func message(in json: JSONSlice) -> String? {
    if json.elements != nil { return json.child(at: "0").flatMap(message) }
    guard json.members != nil else { return json.scalar.string?.trimmed.nonEmpty }
    let members = json.members(named: messageKeys)
    for key in messageKeys {
      if let message = members[key].flatMap(message) { return message }
    }
    return nil
  }

  /// Secrets go before the cut, which could leave the start of one.
  package func cleaned(_ text: String) -> String? {
    line(of: text.shortened(to: Self.searchLength)).shortened(to: Self.length).nonEmpty
  }

  /// Secrets go again once the control characters are gone, which could have hidden one.
  func line(of text: String) -> String {
    let line = Secrets.scrub(text, of: secrets).printableLine.words.joined(separator: " ")
    return Secrets.scrub(line, of: secrets)
  }
}

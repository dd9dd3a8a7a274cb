import FoundationEssentials
import SyncCore
import SyncHTTP

/// What a request shows in place of a login (RFC 6750).
struct AccessToken: Sendable {
  /// It is replaced so long before it ends, or after three quarters of a shorter life.
  private static let margin = Duration.minutes(1)
  private static let longestLife = Duration.days(365)

  let text: String
  /// Nil if the server has not said how long it lasts. Only a 401 then ends it.
  let renewAt: Date?
  private let mask: SecretMask

  /// Nil unless it can stand in a header.
  init?(_ text: String?, renewAt: Date?) {
    guard let text, !text.isEmpty, text.utf8.allSatisfy(\.isVisibleASCII) else { return nil }
    self.text = text
    self.renewAt = renewAt
    // Some writers of JSON escape the signs of base64.
    let unpadded = String(text.reversed().drop { $0 == "=" }.reversed())
    let escaped = ["\\u002B", "\\u002b"].map { unpadded.replacing("+", with: $0) }
    mask = SecretMask([text, unpadded] + escaped)
  }

  /// From a server's reply to a request that was made at `time`.
  init?(in reply: JSON, askedAt time: Date) {
    var renewAt: Date?
    if let seconds = reply["expires_in"].rounded, seconds > 0 {
      let life = Duration.seconds(min(seconds, Self.longestLife.wholeSeconds))
      renewAt = time + (life - min(Self.margin, life / 4))
    }
    self.init(reply["access_token"].string, renewAt: renewAt)
  }

  func isUsable(at now: Date) -> Bool { renewAt.map { now < $0 } ?? true }

  /// A server may repeat it anywhere. It goes before anything else sees the response.
  func blanked(in response: Response) -> Response {
    func blanked(_ text: String) -> String { String(wire: mask.blanking(text.wireBytes)) }
    let fields = response.headers.fields.map { Headers.Field($0.name, blanked($0.value)) }
    return Response(
      status: response.status, reason: blanked(response.reason), headers: Headers(fields),
      body: mask.blanking(response.body))
  }
}

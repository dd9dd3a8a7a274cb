import CSyncCurl
import Glibc
import SyncCore

extension Transfer {
  /// What libcurl says of a transfer that has ended.
  struct Ending {
    let code: CURLcode
    let detail: String
    let systemError: Int
    let openedConnection: Bool
    /// Known only once a response has begun.
    let usedHTTP2: Bool
  }

  /// Success if there is a response. Otherwise a `Failure`, or an `Attempt.Retry`.
  func result(after ending: Ending) -> Result<Void, any Error> {
    if hasEnough { return .success(()) }
    if ending.code != CURLE_OK, let objection { return .failure(objection) }
    if isLostWithItsConnection(ending) { return .failure(Attempt.Retry()) }
    return failure(after: ending).map { .failure($0) } ?? .success(())
  }

  /// Whether the request may have fallen victim to the end of a connection that it shared with
  /// others, before it or beside it. libcurl sends many such requests again by itself, but not
  /// those whose response has begun, only five times, and on other kept connections, which may all
  /// have died together.
  private func isLostWithItsConnection(_ ending: Ending) -> Bool {
    let hasFedStream = request.isStream && body != nil
    guard wasSent, attempt == .first, !hasFedStream else { return false }
    let wasResent = sendCount > 1
    let usedKeptConnection = !ending.openedConnection || wasResent
    switch ending.code {
    case CURLE_OK:
      // Some servers say goodbye to an idle connection with a 408.
      return status == HTTPStatus.requestTimeout && !ending.openedConnection
    case CURLE_HTTP2, CURLE_HTTP2_STREAM:
      return true
    case CURLE_SEND_ERROR, CURLE_RECV_ERROR, CURLE_GOT_NOTHING, CURLE_PARTIAL_FILE:
      // A server may close soon after its GOAWAY, with responses still under way.
      if hasHeardAnything { return ending.usedHTTP2 }
      // Any HTTPS origin may speak HTTP/2.
      return usedKeptConnection || request.url.isSecure
    case CURLE_OPERATION_TIMEDOUT:
      // The time has gone on waiting for a connection that was dead without a word.
      return wasResent && !hasHeardAnything
    default:
      return false
    }
  }

  private func failure(after ending: Ending) -> Failure? {
    let hasReachedOrigin = wasSent || attempt == .second
    let kind: Failure.Kind = hasReachedOrigin ? .unavailable : .unreachable
    switch ending.code {
    case CURLE_OK where !hasFinalHead:
      return Failure(.unavailable, "connection failed: the response is cut off in its headers")
    case CURLE_OK:
      return nil
    case CURLE_BAD_CONTENT_ENCODING, CURLE_WRITE_ERROR:
      return .invalidData(ending.detail)
    // Before 8.6, libcurl reports a line that is too long for it as a lack of memory.
    case SYNC_CURLE_TOO_LARGE where wasSent, CURLE_OUT_OF_MEMORY where wasSent:
      let limit = ByteCount.brief(Self.headerLimit)
      return Failure(.refused, "a header is over the limit of \(limit)")
    case CURLE_OPERATION_TIMEDOUT where ending.systemError != ETIMEDOUT:
      return Self.timeout(of: request, kind)
    default:
      return Failure(kind, "connection failed: \(ending.detail)")
    }
  }

  static func timeout(of request: Request, _ kind: Failure.Kind) -> Failure {
    Failure(kind, "connection failed: timed out after \(request.timeout.brief) (timeout)")
  }
}

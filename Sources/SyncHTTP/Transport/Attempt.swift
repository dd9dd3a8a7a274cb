import SyncCore

/// One way to send a request. The transport tries another when the first fails through no fault of
/// the origin's.
struct Attempt {
  /// Who undoes the body's `Content-Encoding`.
  enum Decoder {
    /// `Inflater`.
    case zlib
    /// It knows more codings, but reports success for a stream that is cut short.
    case libcurl
    /// Nobody here: a caller that names its own codings wants the bytes as they are.
    case caller
  }

  /// An attempt has failed where another may succeed.
  struct Retry: Error {
    let next: Attempt
    /// What to report if no attempt is left.
    let failure: Failure
  }

  var decoder: Decoder
  var isRepeat = false
  /// A new connection that no other request uses, so that none can bring about its end.
  var needsOwnConnection = false
}

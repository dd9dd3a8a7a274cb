import SyncCache
import SyncCore

package enum ExitCode: Int32, CaseIterable, Sendable {
  case done
  case failed
  case usage
  case cache
  case missing

  var meaning: String {
    switch self {
    case .done:
      "Done."
    case .failed:
      "A refresh or a request failed, or the cache is unhealthy. What succeeded is kept."
    case .usage:
      "A mistake in the command line or the config."
    case .cache:
      "The cache cannot be opened or written, or another worker is running."
    case .missing:
      "Nothing there: no cache yet, or the list or entry is unknown, never loaded or expired."
    }
  }
}

extension ExitCode {
  init(_ error: any Error) {
    if let error = error as? CacheError {
      self.init(code: error.code)
    } else {
      self.init(kind: Failure(error).kind)
    }
  }

  private init(code: CacheError.Code) {
    switch code {
    case .unreadable, .damaged, .notQueued: self = .cache
    case .notFound: self = .missing
    default: self = .failed
    }
  }

  private init(kind: Failure.Kind) {
    switch kind {
    case .usage: self = .usage
    case .cache: self = .cache
    case .missing: self = .missing
    default: self = .failed
    }
  }
}

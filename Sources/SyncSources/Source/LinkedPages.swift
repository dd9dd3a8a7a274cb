import SyncCore
import SyncHTTP

/// Pages of which each names the URL of the next. That URL is the cursor.
struct LinkedPages: Sendable {
  /// The user's URL.
  let first: WebURL
  /// A cursor is stored, so these are masked where a link repeats them.
  let secrets: [String]

  /// Nil for a page that links to itself.
  func cursor(for next: WebURL, after page: WebURL) -> String? {
    next == page ? nil : Secrets.mask(next.text, of: secrets)
  }

  func fetch(at cursor: String) throws -> Fetch {
    guard let next = first.resolving(Secrets.unmask(cursor, of: secrets)) else {
      throw Failure.invalidData("the next page is not an http or https URL")
    }
    return fetch(next)
  }

  /// For a URL that a page has led to.
  func fetch(_ url: WebURL) -> Fetch {
    var fetch = Fetch(url.loggedIn(like: first).withKeys(of: first).hiding(secrets))
    fetch.foundAt = first
    return fetch
  }
}

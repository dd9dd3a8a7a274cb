import FoundationEssentials
import SyncCache
import SyncCore
import SyncHTML

extension SafeFragment {
  /// Some markup that belongs to an entry: its own, a comment's or its article's.
  ///
  /// Nil if nothing of it is left, or it is too large or too deep to be read. Its plain text has to
  /// serve then.
  package init?(_ markup: String?, of entry: Entry, locatePicture: @escaping (String) -> String?) {
    guard let markup else { return nil }
    let base = entry.discussionURL ?? entry.parsedDetails["base_url"].string ?? entry.url
    let resolve = Self.resolver(against: base ?? "")
    guard let safe = try? SafeFragment(markup, resolve: resolve, locatePicture: locatePicture),
      !safe.html.isEmpty
    else { return nil }
    self = safe
  }

  /// An absolute address stays as it is written, since a picture is saved under that.
  private static func resolver(against text: String) -> (String) -> String? {
    lazy var base = URL(string: text)
    lazy var root = URL(string: "/", relativeTo: base)?.absoluteURL
    let isRepeatable = text.utf8.count <= String.longestRepeatedBase
    return { written in
      let link = written.trimmed
      if link.isWebAddress { return link }
      let start = link.hasPrefix("/") ? root : isRepeatable ? base : nil
      return URL(string: link, relativeTo: start)?.absoluteString
    }
  }
}

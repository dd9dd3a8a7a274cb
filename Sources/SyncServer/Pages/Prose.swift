import SyncCache
import SyncCore
import SyncHTML
import SyncPresent

/// Remote content as markup that a page can hold. It is the only such markup that a page gets.
struct Prose {
  /// Each is a read of the cache. Any further ones become links, as do those that are not saved.
  private static let mostPictures = 200

  private let html: String
  let showsPicture: Bool

  /// Nil if there is nothing to show.
  init?(html markup: String?, text: String?, of entry: Entry, in context: PageContext) {
    var lookups = 0
    var isAnySaved = false
    let safe = SafeFragment(markup, of: entry) { url in
      lookups += 1
      let address = lookups <= Self.mostPictures ? context.address(ofImage: url) : nil
      if address != nil { isAnySaved = true }
      return address
    }
    if let safe {
      html = safe.html
      showsPicture = isAnySaved
    } else if let text {
      html = #"<p class="plain">\#(text.escapedForMarkup)</p>"#
      showsPicture = false
    } else {
      return nil
    }
  }

  var json: JSON { ["html": html] }
}

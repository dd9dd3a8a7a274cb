import SyncCache
import SyncCore
import SyncHTML
import SyncPresent

/// Remote content as markup that a page can hold. It is the only such markup that a page gets.
struct Prose {
  private let html: String
  /// The remote addresses of its pictures. One that is not saved has become a link.
  let pictures: [String]

  /// Nil if there is nothing to show.
  init?(html markup: String?, text: String?, of entry: Entry, in context: PageContext) {
    if let safe = SafeFragment(markup, of: entry, locatePicture: context.address(ofImage:)) {
      html = safe.html
      pictures = safe.pictures
    } else if let text {
      html = #"<p class="plain">\#(text.escapedForMarkup)</p>"#
      pictures = []
    } else {
      return nil
    }
  }

  var json: JSON { ["html": html] }
}

import SyncCore

/// What a page has within the layout that all share.
struct View {
  /// What the script keeps up to date while the page is open.
  enum Following: String {
    case nothing
    /// New entries wait behind the banner.
    case entries
    /// The page is replaced whenever it differs.
    case everything
  }

  let template: String
  let title: String
  let values: JSON
  var following = Following.nothing
  var status = Reply.Status.ok
}

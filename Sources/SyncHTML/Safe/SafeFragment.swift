import SyncCore

/// The markup of a post or a comment, with nothing but what the `Allowlist` has.
package struct SafeFragment: Sendable {
  package let html: String

  /// `resolve` makes a link absolute. `locatePicture` gives the address from which a picture is to
  /// be loaded, or nil to have a link in its place.
  ///
  /// Throws if the markup is over a limit of `PageTree`.
  package init(
    _ markup: String, resolve: @escaping (String) -> String?,
    locatePicture: @escaping (String) -> String?
  ) throws {
    let layout = Layout(try PageTree(Array(markup.utf8)))
    let isDropped = layout.tree.nodes.indices.map { index in
      layout.isHidden(index) || layout.tree[index].tag == .title
    }
    let safe = try SafeHTML(
      [0], without: isDropped,
      allowlist: Allowlist(layout: layout, resolve: resolve, locatePicture: locatePicture),
      limit: .text(ofDocumentOf: markup.utf8.count))
    html = safe.html
  }
}

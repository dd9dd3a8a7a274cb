import SyncCore

/// The article of a page, without all that the site has put around it.
package struct Extraction: Sendable {
  package let title: String?
  package let author: String?
  /// In paragraphs, without the title and without captions. Empty if there are only pictures.
  package let text: String
  /// Safe to show: see `Allowlist`.
  package let html: String
  /// The absolute addresses of the pictures in it that can be saved, each once.
  package let pictures: [String]

  package var wordCount: Int { text.wordCount }

  /// Nil if the page has no article. `charset` is the label from the headers.
  ///
  /// `resolver` gets the base that the page names, if any, and returns a function that makes the
  /// page's links absolute.
  package init?(
    page: [UInt8], charset: String?, resolver: (_ base: String?) -> (String) -> String?
  ) throws {
    let tree: PageTree
    do {
      tree = try PageTree(TextEncoding.of(page: page, headerLabel: charset).decode(page))
    } catch let error as BadMarkup {
      throw Failure.invalidData(error.reason)
    }
    let layout = Layout(tree)
    let metadata = Metadata(tree)
    let titles = StatedTitles(metadata)
    let outline = Outline(Survey(layout), titles: titles)
    guard let core = outline.core else { return nil }
    let title = Title(above: core, in: outline.survey, stated: titles)
    let selected = Selection(around: core, under: title.passage, in: outline).roots
    let notes = Notes(of: selected, in: outline)
    let roots = notes.added(to: selected, in: tree)
    let weeding = Weeding(roots, sparing: notes, under: title.passage, in: outline)
    let safe = try SafeHTML(
      roots, without: weeding.isDropped,
      allowlist: Allowlist(layout: layout, resolve: resolver(metadata.base)),
      limit: .text(ofDocumentOf: page.count))
    html = safe.html
    text = PlainText.withoutCaptions(html: html) ?? ""
    guard !text.isEmpty || !safe.pictures.isEmpty else { return nil }
    self.title = title.text
    author = metadata.author(in: layout)
    pictures = safe.pictures.unique().filter { !ImageTag.isDrawing($0) }
  }

  /// A plain text is its own article. Nil if it is blank, or no text after all.
  package init?(plainText bytes: [UInt8], charset: String?) throws {
    let decoded = try TextEncoding.of(bytes, ownLabel: { nil }, headerLabel: charset).decode(bytes)
    guard !decoded.contains(0),
      let text = PlainText.lines(String(utf8: decoded.withoutByteOrderMark.filter { $0 != "\r" }))
    else { return nil }
    var writer = HTMLWriter(limit: .text(ofDocumentOf: bytes.count))
    try writer.start("pre", attributes: [])
    try writer.write(text: text.utf8)
    writer.end("pre")
    self.text = text
    html = String(utf8: writer.bytes)
    title = nil
    author = nil
    pictures = []
  }
}

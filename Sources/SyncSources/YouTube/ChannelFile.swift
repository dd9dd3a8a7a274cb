import SyncCore
import SyncHTTP

/// A file of channels: Google Takeout's `subscriptions.csv`, an OPML export, or one channel a line.
package enum ChannelFile {
  package struct Subscriptions {
    package var channels: [String] = []
    /// People subscribe to one in place of its channel, to get a part of the uploads.
    package var playlists: [String] = []
  }

  private typealias Row = CSVReader.Row

  private static let zipSignature: [UInt8] = [0x50, 0x4B, 3, 4]
  private static let headingLimit = 4

  package static func subscriptions(in bytes: [UInt8]) throws -> Subscriptions {
    guard !bytes.starts(with: zipSignature) else {
      throw Failure(.usage, "this is a zip archive or a workbook; unpack it, or save it as CSV")
    }
    let isXML = bytes.firstVisibleASCII == UInt8(ascii: "<")
    if isXML { return try subscriptions(of: OPML.subscriptions(in: bytes)) }
    // Any other bad byte is in a title, and costs no id.
    guard !bytes.contains(0) else { throw Failure(.usage, File.notUTF8) }

    let channels = try channels(inRows: CSVReader.rows(in: bytes.withoutByteOrderMark))
    // An empty file is more likely a failed export than a wish to drop every list.
    guard !channels.isEmpty else {
      throw Failure(.usage, "no line holds a channel's id, @handle or link")
    }
    return Subscriptions(channels: channels)
  }

  private static func subscriptions(of outlines: [OPML.Subscription]) throws -> Subscriptions {
    var found = Subscriptions()
    for outline in outlines {
      if let channel = YouTubeLink.channel(outline.address) {
        found.channels.append(channel)
      } else if let playlist = YouTubeLink.playlist(outline.address) {
        found.playlists.append(playlist)
      } else {
        let names = [outline.title, outline.url?.redacted].compactMap { $0?.quoted }
        let name = names.joined(separator: " at ").nonEmpty ?? "an outline"
        throw Failure(.usage, "\(name) is not the feed of a YouTube channel or playlist")
      }
    }
    return found
  }

  private static func channels(inRows allRows: [Row]) throws -> [String] {
    let rows = allRows.filter { !isComment($0) }
    let headings = headings(of: rows)
    var found: [String] = []
    for row in rows.dropFirst(headings.count) {
      let repeatsHeader = row.cells == headings.last?.cells
      if repeatsHeader { continue }
      let inRow = channels(in: row, isRecord: !headings.isEmpty)
      guard !inRow.isEmpty else {
        let complaint = YouTubeLink.complaint(row.cells.first ?? "", expected: "a channel")
        throw Failure(.usage, "line \(row.line): \(complaint)")
      }
      found += inRow
    }
    return found
  }

  /// Takeout's header is in the user's language, and a spreadsheet may have put a title above it.
  /// So in a table, what comes before the first channel is a heading, unless it looks like a
  /// channel gone wrong.
  private static func headings(of rows: [Row]) -> ArraySlice<Row> {
    let isTable = rows.contains { $0.cells.count > 1 }
    return rows.prefix(headingLimit).prefix { row in
      guard isTable || namesIDColumn(row) else { return false }
      let hasChannel = !channels(in: row, isRecord: true).isEmpty
      return !hasChannel && !row.cells.contains(where: resemblesChannel)
    }
  }

  /// A record, such as a row of Takeout's, describes one channel. Its title may start with `@`, and
  /// must not stand in for the id.
  private static func channels(in row: Row, isRecord: Bool) -> [String] {
    let found = row.cells.compactMap(channel(inCell:))
    let hasOnlyChannels = found.count == row.cells.count
    let hasLinkToID = row.cells.contains { $0.contains("/channel/") }
    let isEnumeration = !isRecord && hasOnlyChannels && !hasLinkToID
    if isEnumeration { return found.unique() }

    let ids = found.filter(YouTubeLink.isChannelID)
    let isMeantToHaveID = !ids.isEmpty || row.cells.contains { $0.hasPrefix("UC") }
    return isMeantToHaveID ? ids.unique() : found.unique()
  }

  private static func channel(inCell cell: String) -> String? {
    let withoutRemark = cell.cut(at: "#").head
    return YouTubeLink.channel(withoutRemark)
  }

  private static func isComment(_ row: Row) -> Bool { row.cells.first?.hasPrefix("#") == true }

  private static func namesIDColumn(_ row: Row) -> Bool {
    let words = row.cells.joined().lowercased().split { !$0.isLetter }
    return words.contains("id")
  }

  private static func resemblesChannel(_ cell: String) -> Bool {
    cell.hasPrefix("UC") || cell.hasPrefix("@") || cell.lowercased().contains("youtube.com/")
  }
}

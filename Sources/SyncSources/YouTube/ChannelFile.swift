import SyncCore
import SyncHTTP

/// A file of channels: Google Takeout's `subscriptions.csv`, an OPML export, or one channel a line.
package enum ChannelFile {
  package static func channels(in bytes: [UInt8]) throws -> [String] {
    guard !bytes.starts(with: [0x50, 0x4B, 3, 4]) else {
      throw Failure(.usage, "this is a zip archive or a workbook; unpack it, or save it as CSV")
    }
    let text = Charset.utf8(from: bytes)
    guard text.first(where: { !$0.isBlank }) != UInt8(ascii: "<") else {
      return try OPML.subscriptions(in: bytes).map { title, address, url in
        guard let channel = YouTubeLink.channel(address) else {
          throw Failure(
            .usage,
            "\((title ?? url?.redacted ?? "an outline").quoted) is not the feed of a YouTube channel"
          )
        }
        return channel
      }
    }
    let rows = try rows(in: text).filter { $0.cells.first?.hasPrefix("#") == false }
    // Takeout's header is in the user's language, and a spreadsheet may have put a title above it. So in a table,
    // what comes before the first channel is a heading, unless it looks like a channel gone wrong.
    let isTable = rows.contains { $0.cells.count > 1 }
    let headings = rows.prefix(4).prefix { row in
      let namesAnID = row.cells.joined().lowercased().split { !$0.isLetter }.contains("id")
      return Self.channels(in: row.cells, isRecord: true).isEmpty
        && !row.cells.contains(where: resemblesChannel)
        && (isTable || namesAnID)
    }
    let channels = try rows.dropFirst(headings.count).filter { $0.cells != headings.last?.cells }
      .flatMap { row in
        let found = Self.channels(in: row.cells, isRecord: !headings.isEmpty)
        guard found.isEmpty else { return found }
        throw Failure(
          .usage,
          "line \(row.line): \(YouTubeLink.complaint(row.cells.first ?? "", expected: "a channel"))"
        )
      }
    // An empty file is more likely a failed export than a wish to drop every list.
    guard !channels.isEmpty else {
      throw Failure(.usage, "no line holds a channel's id, @handle or link")
    }
    return channels
  }

  /// In a row of Takeout's, the title may start with `@`, and must not stand in for the id. A remark may follow a `#`.
  private static func channels(in cells: [String], isRecord: Bool) -> [String] {
    let found = cells.map { YouTubeLink.channel($0.cut(at: "#").head) }
    let hasID = zip(cells, found).contains {
      $0.hasPrefix("UC") || $1.map(YouTubeLink.isChannelID) == true
    }
    let isEnumeration =
      !isRecord && !found.contains(nil) && !cells.contains { $0.contains("/channel/") }
    return found.compactMap { $0 }.filter { isEnumeration || !hasID || YouTubeLink.isChannelID($0) }
      .unique()
  }

  private static func resemblesChannel(_ cell: String) -> Bool {
    cell.hasPrefix("UC") || cell.hasPrefix("@") || cell.lowercased().contains("youtube.com/")
  }

  /// The cells that are not blank, by line. Any usual separator will do, since no channel holds one.
  private static func rows(in text: [UInt8]) throws -> [(line: Int, cells: [String])] {
    var rows: [(line: Int, cells: [String])] = []
    var (cells, cell, line, start, isQuoted, previous) = (
      [String](), [UInt8](), 1, 1, false, UInt8(0)
    )
    for byte in text + [10] {
      let endsLine = byte == "\r" || (byte == "\n" && previous != "\r")
      if byte == "\"", isQuoted || previous == "\"" || cell.allSatisfy(\.isBlank) {
        isQuoted.toggle()
      } else if !isQuoted, byte.isOne(of: ",;\t|\r\n") {
        let content = YouTubeLink.unpadded(String(utf8: cell))
        if !content.isEmpty { cells.append(content) }
        cell = []
      } else {
        cell.append(byte)
      }
      if endsLine { line += 1 }
      if endsLine, !isQuoted {
        if !cells.isEmpty { rows.append((start, cells)) }
        (cells, start) = ([], line)
      }
      previous = byte
    }
    guard !isQuoted else { throw Failure(.usage, "line \(start): a quote is never closed") }
    return rows
  }
}

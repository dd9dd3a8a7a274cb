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
      return try OPML.subscriptions(in: bytes).map { title, url in
        guard let channel = YouTubeLink.channel(url.text) else {
          throw Failure(.usage, "\((title ?? url.redacted).quoted) is not the feed of a YouTube channel")
        }
        return channel
      }
    }
    let rows = try rows(in: text).filter { $0.cells.first?.hasPrefix("#") == false }
    // Takeout's header is in the user's language, and a spreadsheet may have put a title above it. So in a table,
    // what comes before the first channel is a heading, unless it looks like a channel gone wrong.
    let isTable = rows.contains { $0.cells.count > 1 }
    let headings = rows.prefix(4).prefix { row in
      channel(in: row.cells) == nil && !row.cells.contains(where: resemblesChannel)
        && (isTable || row.cells.joined().words.count > 1 || row.cells.joined().lowercased().hasSuffix("id"))
    }
    let channels = try rows.dropFirst(headings.count).filter { $0.cells != headings.last?.cells }.map { row in
      guard let channel = channel(in: row.cells) else {
        throw Failure(
          .usage, "line \(row.line): \(YouTubeLink.complaint(row.cells.first ?? "", expected: "a channel"))")
      }
      return channel
    }
    guard !channels.isEmpty || rows.isEmpty || (isTable && rows.count == 1) else {
      throw Failure(.usage, "line \(rows.last?.line ?? 1): no channel id, @handle or link in this or any other line")
    }
    return channels
  }

  /// An id wins over a handle, since a title may start with `@`. A remark may follow either.
  private static func channel(in cells: [String]) -> String? {
    let found = cells.compactMap { YouTubeLink.channel($0.cut(at: "#").head) }
    return found.first(where: YouTubeLink.isChannelID) ?? found.first
  }

  private static func resemblesChannel(_ cell: String) -> Bool {
    cell.hasPrefix("UC") || cell.hasPrefix("@") || cell.lowercased().contains("youtube.com/")
  }

  /// The cells that are not blank, by line. Any usual separator will do, since no channel holds one.
  private static func rows(in text: [UInt8]) throws -> [(line: Int, cells: [String])] {
    var rows: [(line: Int, cells: [String])] = []
    var (cells, cell, line, start, isQuoted, previous) = ([String](), [UInt8](), 1, 1, false, UInt8(0))
    for byte in text + [10] {
      let endsLine = byte == "\r" || (byte == "\n" && previous != "\r")
      if byte == "\"", isQuoted || previous == "\"" || cell.allSatisfy(\.isBlank) {
        isQuoted.toggle()
      } else if !isQuoted, byte.isOne(of: ",;\t|\r\n") {
        let padding = { (character: Character) in character.isWhitespace || "\u{200B}\u{FEFF}'".contains(character) }
        let content = String(String(utf8: cell).drop(while: padding).reversed().drop(while: padding).reversed())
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

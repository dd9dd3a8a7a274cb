import CSyncSystem
import Glibc

/// Turns bytes of uncertain encoding into UTF-8, through glibc's iconv.
package enum Charset {
  private struct ByteOrderMark {
    let bytes: [UInt8]
    let name: String
  }

  private static let marks = [
    ByteOrderMark(bytes: [0xEF, 0xBB, 0xBF], name: "utf-8"),
    ByteOrderMark(bytes: [0xFF, 0xFE, 0, 0], name: "utf-32le"),
    ByteOrderMark(bytes: [0, 0, 0xFE, 0xFF], name: "utf-32be"),
    ByteOrderMark(bytes: [0xFF, 0xFE], name: "utf-16le"),
    ByteOrderMark(bytes: [0xFE, 0xFF], name: "utf-16be"),
  ]

  /// Labels that, on the web, stand for a superset of what they name.
  private static let supersets = [
    "iso-8859-1": "windows-1252",
    "latin1": "windows-1252",
    "us-ascii": "windows-1252",
    "gb2312": "gb18030",
    "gbk": "gb18030",
    "shift_jis": "cp932",
    "x-sjis": "cp932",
    "euc-kr": "cp949",
    "ks_c_5601-1987": "cp949",
    "iso-8859-8-i": "iso-8859-8",
    "iso-8859-9": "windows-1254",
  ]

  /// A byte order mark decides. Then UTF-8 does, if the text mostly is that, since labels are often
  /// wrong and legacy text is almost never UTF-8 by chance. Then the first label that is known, and
  /// last Windows-1252.
  package static func utf8(from bytes: [UInt8], labels: [String] = []) -> [UInt8] {
    if let mark = marks.first(where: { bytes.starts(with: $0.bytes) }) {
      let rest = Array(bytes.dropFirst(mark.bytes.count))
      return convert(rest, from: mark.name) ?? Array(String(utf8: rest).utf8)
    }
    let looksLikeUTF16 = bytes.count >= 4 && (bytes[0] == 0) != (bytes[1] == 0)
    if looksLikeUTF16, let text = convert(bytes, from: bytes[0] == 0 ? "utf-16be" : "utf-16le") {
      return text
    }
    let labels = labels.map { $0.trimmed.lowercased() }
      .filter { !$0.hasPrefix("utf") && !$0.isEmpty }
    let usesEscapes = labels.contains { $0.hasPrefix("iso-2022") }
    if !usesEscapes, String(validating: bytes, as: UTF8.self) != nil { return bytes }
    let repaired = String(utf8: bytes)
    let broken = repaired.unicodeScalars.count { $0 == "\u{FFFD}" }
    if !usesEscapes, repaired.unicodeScalars.count(where: { !$0.isASCII }) >= 2 * broken {
      return Array(repaired.utf8)
    }
    // Any bytes pass as Latin-1, and servers claim it by default, so a more telling label goes
    // first.
    let names =
      labels.map { supersets[$0] ?? $0 }.filter { $0 != "windows-1252" } + ["windows-1252"]
    return names.lazy.compactMap { convert(bytes, from: $0) }.first ?? Array(repaired.utf8)
  }

  /// Nil if the charset is unknown. A byte that is not of it becomes U+FFFD.
  private static func convert(_ bytes: [UInt8], from name: String) -> [UInt8]? {
    guard name.utf8.allSatisfy({ $0.isLetter || $0.isDigit || $0.isOne(of: "-_") }),
      let converter = iconv_open("UTF-8", name), Int(bitPattern: converter) != -1
    else { return nil }
    defer { iconv_close(converter) }
    var input = bytes.map { CChar(bitPattern: $0) }
    var output: [UInt8] = []
    withUnsafeTemporaryAllocation(of: CChar.self, capacity: 1024) { chunk in
      input.withUnsafeMutableBufferPointer { input in
        var source = input.baseAddress
        var unread = input.count
        while unread > 0 {
          var target = chunk.baseAddress
          var room = chunk.count
          let isBroken = iconv(converter, &source, &unread, &target, &room) == -1 && errno != E2BIG
          output += chunk.dropLast(room).map { UInt8(bitPattern: $0) }
          guard isBroken, unread > 0 else { continue }
          output += "\u{FFFD}".utf8
          source = source?.successor()
          unread -= 1
        }
      }
    }
    return output
  }
}

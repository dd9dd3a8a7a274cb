import CSyncSystem
import Glibc
import SyncCore

/// Wrapping and tables, by the columns that text takes in a terminal.
package enum TextLayout {
  /// `wcwidth` knows nothing beyond ASCII until a UTF-8 locale is set.
  private static let hasUTF8Locale = setlocale(LC_CTYPE, "C.UTF-8") != nil

  package static func width(of text: String) -> Int {
    text.unicodeScalars.reduce(0) { sum, scalar in sum + width(ofScalar: scalar) }
  }

  private static func width(ofScalar scalar: Unicode.Scalar) -> Int {
    guard !scalar.isASCII, hasUTF8Locale else { return 1 }
    let columns = wcwidth(wchar_t(scalar.value))
    return max(0, Int(columns))
  }

  package static func pad(_ text: String, to columns: Int) -> String {
    let missing = max(0, columns - width(of: text))
    return text + String(repeating: " ", count: missing)
  }

  /// Breaks lines at blanks. An indented line, such as code, and a long word, such as a link, stay
  /// whole.
  package static func wrap(_ text: String, width limit: Int) -> [String] {
    text.printable.parts("\n").flatMap { wrap(paragraph: $0, width: limit) }
  }

  private static func wrap(paragraph: String, width limit: Int) -> [String] {
    guard !paragraph.hasPrefix(" ") else { return [paragraph] }
    var lines: [String] = []
    var line = ""
    var lineWidth = 0
    for word in paragraph.words {
      let wordWidth = width(of: word)
      let joinedWidth = lineWidth + 1 + wordWidth
      if lineWidth == 0 {
        line += word
        lineWidth = wordWidth
      } else if joinedWidth <= limit {
        line += " " + word
        lineWidth = joinedWidth
      } else {
        lines.append(line)
        line = word
        lineWidth = wordWidth
      }
    }
    return lines + [line]
  }

  /// Rows with their columns aligned, under headings if there are any. `style` is asked for each
  /// row by its index.
  package static func table(
    _ headings: [String],
    _ rows: [[String]],
    style: (Int) -> Line.Style? = { _ in nil }
  ) -> [Line] {
    let headings = headings.map(\.printableLine)
    let rows = rows.map { $0.map(\.printableLine) }
    let widths = columnWidths(of: [headings] + rows)

    var lines: [Line] = []
    if !headings.isEmpty {
      lines.append(Line(align(headings, to: widths), .faint))
    }
    for (index, row) in rows.enumerated() {
      lines.append(Line(align(row, to: widths), style(index)))
    }
    return lines
  }

  private static func columnWidths(of rows: [[String]]) -> [Int] {
    let columnCount = rows.map(\.count).max() ?? 0
    var widths = [Int](repeating: 0, count: columnCount)
    for row in rows {
      for (column, cell) in row.enumerated() {
        widths[column] = max(widths[column], width(of: cell))
      }
    }
    return widths
  }

  private static func align(_ cells: [String], to widths: [Int]) -> String {
    let padded = zip(cells, widths).map(pad)
    return padded.joined(separator: "  ").trimmed
  }

  /// A bar for each rate from 0 to 1, and a dot where there is none.
  package static func sparkline(_ rates: [Double?]) -> String {
    String(rates.map(bar))
  }

  private static func bar(for rate: Double?) -> Character {
    guard let rate else { return "·" }
    let bars = Array("▁▂▃▄▅▆▇█")
    let height = Int(clamping: rate * Double(bars.count))
    return bars[min(max(height, 0), bars.count - 1)]
  }
}

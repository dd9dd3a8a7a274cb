import CSyncSystem
import Glibc
import SyncCore

/// Wrapping and tables, by the columns that text takes in a terminal.
package enum TextLayout {
  private static let hasWideCharacters = setlocale(LC_CTYPE, "C.UTF-8") != nil

  package static func width(of text: String) -> Int {
    text.unicodeScalars.reduce(0) {
      $0 + ($1.isASCII || !hasWideCharacters ? 1 : max(0, Int(wcwidth(wchar_t($1.value)))))
    }
  }

  package static func pad(_ text: String, to columns: Int) -> String {
    text + String(repeating: " ", count: max(0, columns - width(of: text)))
  }

  /// Breaks lines at blanks. An indented line, such as code, and a long word, such as a link, stay whole.
  package static func wrap(_ text: String, width limit: Int) -> [String] {
    text.printable.parts("\n").flatMap { paragraph -> [String] in
      guard !paragraph.hasPrefix(" ") else { return [paragraph] }
      var (lines, line, used) = ([String](), "", 0)
      for word in paragraph.words {
        let needed = width(of: word)
        if used > 0, used + 1 + needed > limit {
          lines.append(line)
          (line, used) = ("", 0)
        }
        line += used > 0 ? " " + word : word
        used += used > 0 ? needed + 1 : needed
      }
      return lines + [line]
    }
  }

  /// Rows with their columns aligned, under headings if there are any. `style` is asked for each row by its index.
  package static func table(
    _ headings: [String], _ rows: [[String]], style: (Int) -> Line.Style? = { _ in nil }
  )
    -> [Line]
  {
    let cells = ([headings] + rows).map { $0.map(\.printableLine) }
    let widths = (0..<(cells.map(\.count).max() ?? 0)).map { column in
      cells.map { $0.indices ~= column ? width(of: $0[column]) : 0 }.max() ?? 0
    }
    let lines = cells.enumerated().map {
      Line(
        zip($1, widths).map(pad).joined(separator: "  ").trimmed, $0 == 0 ? .faint : style($0 - 1))
    }
    return Array(lines.dropFirst(headings.isEmpty ? 1 : 0))
  }

  /// A bar for each rate from 0 to 1, and a dot where there is none.
  package static func sparkline(_ rates: [Double?]) -> String {
    let bars = Array("▁▂▃▄▅▆▇█")
    return String(
      rates.map { rate in rate.map { bars[min(max(Int(clamping: $0 * 8), 0), 7)] } ?? "·" })
  }
}

import SyncCore

/// The signs that belong to a name, as in `C++`, `F#` and `.NET`.
///
/// They are written in their full-width forms, which the tokenizer keeps, and which `Spelling` has
/// taken out of the text.
enum SignedNames {
  private typealias Text = UnsafeBufferPointer<UInt8>
  private typealias Replacement = (terms: String, length: Int)

  static func marking(in text: UnsafeBufferPointer<UInt8>) -> [UInt8] {
    var marked: [UInt8] = []
    marked.reserveCapacity(text.count)
    var copiedCount = 0
    for index in text.indices {
      let byte = text[index]
      guard byte == "." || byte == "+" || byte == "#",
        let name = byte == "." ? dotNET(at: index, in: text) : suffix(at: index, in: text)
      else { continue }
      marked += Text(rebasing: text[copiedCount..<index])
      marked += name.terms.utf8
      copiedCount = index + name.length
    }
    marked += Text(rebasing: text[copiedCount...])
    return marked
  }

  /// A single letter is another word with its signs. After a longer name they are a term of their
  /// own, so that `Disney` finds `Disney+`, though not the other way round.
  private static func suffix(at index: Int, in text: Text) -> Replacement? {
    let before = text[..<index]
    guard before.last?.isLetter == true else { return nil }
    let signs = text[index...].prefix { $0 == text[index] }
    let joinsWords = signs.count == 1 && text[signs.endIndex...].first?.isLetter == true
    guard !joinsWords else { return nil }
    let gap = before.dropLast().last?.isPartOfTerm == true ? " " : ""
    let term = String(repeating: text[index] == "+" ? "＋" : "＃", count: signs.count)
    return (gap + term + " ", signs.count)
  }

  /// Within a word only with a capital, as in `ASP.NET`, since it is otherwise the end of a host's name.
  private static func dotNET(at index: Int, in text: Text) -> Replacement? {
    let name = text[index...].prefix(".NET".utf8.count)
    guard name.elementsEqual(".net".utf8, by: { $0.lowercased == $1 }) else { return nil }
    let goesOn = text[name.endIndex...].first.map { $0.isPartOfTerm && !$0.isDigit } ?? false
    let startsWord = text[..<index].last.map { !$0.isPartOfTerm && $0 != "." } ?? true
    guard !goesOn, startsWord || name.starts(with: ".N".utf8) else { return nil }
    return (" ．net ", name.count)
  }
}

import SyncCore
import SyncHTML
import SyncHTTP

/// The article of a page at `https://example.com/a/b`.
func extract(_ html: String) throws -> Extraction? {
  try extract(bytes: Array(html.utf8), charset: nil)
}

func extract(bytes: [UInt8], charset: String?) throws -> Extraction? {
  let page = WebURL("https://example.com/a/b")
  return try Extraction(page: bytes, charset: charset) { base in
    let url = base.flatMap { page?.resolving($0) } ?? page
    return { url?.link($0) }
  }
}

/// A sentence of about a hundred letters, with a word to know it by.
func sentence(_ word: String) -> String {
  "We went up to the \(word) again in the morning, wrote down what we had measured there, and came back before the rain."
}

func paragraphs(_ words: String, attributes: String = "") -> String {
  words.words.map { "<p\(attributes)>\(sentence($0))</p>" }.joined()
}

extension Extraction {
  /// The words of its sentences, in their order.
  var marks: String {
    let words = text.words
    return zip(words, words.dropFirst()).filter { $1 == "again" }.map(\.0).joined(separator: " ")
  }
}

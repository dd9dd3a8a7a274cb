extension MemoryTier.Value {
  var estimatedBytes: Int {
    switch self {
    case .page(let page):
      return page.entries.reduce(MemoryLayout<Page>.stride) { $0 + $1.estimatedBytes }
    case .entry(let detail):
      let comments = detail.thread?.comments ?? []
      let articleBytes = heapBytes(of: detail.article?.text, detail.article?.html)
      return comments.reduce(detail.entry.estimatedBytes + articleBytes) { $0 + $1.estimatedBytes }
    }
  }
}

extension Entry {
  fileprivate var estimatedBytes: Int {
    MemoryLayout<Entry>.stride
      + heapBytes(of: id, title, url, author, imageURL, details, text, html)
  }
}

extension Comment {
  fileprivate var estimatedBytes: Int { MemoryLayout<Comment>.stride + heapBytes(of: text, html) }
}

private func heapBytes(of texts: String?...) -> Int {
  let longestInlineString = 15
  let headerSize = 48
  let sizes = texts.lazy.compactMap { $0?.utf8.count }
  return sizes.filter { $0 > longestInlineString }.reduce(0) { $0 + $1 + headerSize }
}

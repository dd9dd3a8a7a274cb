import SyncCLI
import SyncCache
import SyncCore

// One entry, with all that is stored for it.
extension TextViews {
  private static let indentPerReply = 2

  package func lines(of detail: EntryDetail) -> [Line] {
    var result = header(of: detail)
    if let text = detail.entry.text {
      result.append("")
      result += TextLayout.wrap(text, width: width).map { Line($0) }
    }
    result += options(of: detail.entry) + article(of: detail)
    for comment in detail.thread?.comments ?? [] {
      result.append("")
      result += lines(of: comment)
    }
    if let note = noteOnMissingComments(of: detail) {
      result.append("")
      result.append(Line(note))
    }
    return result
  }

  private func header(of detail: EntryDetail) -> [Line] {
    let entry = detail.entry
    let title = entry.title ?? (entry.text == nil ? entry.headline : entry.id)
    var lines = TextLayout.wrap(title, width: width).map { Line($0, .strong) }
    if let url = entry.url {
      lines.append(Line(url))
    }
    let facts = dotted([
      byline(of: entry, withOrigin: true),
      "refreshed " + time.ago(entry.refreshedAt),
      detail.isStale ? "STALE" : nil,
    ])
    lines.append(Line(facts, .faint))
    return lines
  }

  private func options(of poll: Entry) -> [Line] {
    let lines = poll.pollOptions.flatMap { TextLayout.wrap("- " + $0, width: width) }
    return lines.isEmpty ? [] : [""] + lines.map { Line($0) }
  }

  private func article(of detail: EntryDetail) -> [Line] {
    guard let article = detail.article else {
      return detail.articleError.map { ["", Line("[no article: \($0)]")] } ?? []
    }
    let facts = dotted([
      "article",
      article.title == detail.entry.title ? nil : article.title,
      article.author.map { "by " + $0 },
      article.wordCount.counting("word"),
      "saved " + time.ago(article.fetchedAt),
    ])
    let text = TextLayout.wrap(article.text, width: width).map { Line($0) }
    return ["", Line(facts, .faint), ""] + text
  }

  private func lines(of comment: Comment) -> [Line] {
    // However deep the reply, half of the width is left for its text.
    let deepest = width / 2 / Self.indentPerReply
    let depth = min(max(comment.depth, 0), deepest)
    let indent = spaces(depth * Self.indentPerReply)

    let credit = dotted([comment.author, comment.publishedAt.map(time.ago)])
    let heading = comment.isRemoved ? "[removed]" : credit
    var lines = [Line(indent + heading, .faint)]
    if let text = comment.text {
      let body = TextLayout.wrap(text, width: width - indent.count)
      lines += body.map { Line($0.isEmpty ? "" : indent + $0) }
    }
    return lines
  }

  private func noteOnMissingComments(of detail: EntryDetail) -> String? {
    let entry = detail.entry
    let hint = "try: syncquery fetch \(entry.source) \(entry.id) --wait"
    if let thread = detail.thread {
      guard thread.isTruncated else { return nil }
      let remedy = detail.isStale ? hint : "see max_comments"
      return "[truncated: more comments exist than are stored; \(remedy)]"
    }
    guard entry.kind == .story, let count = entry.commentCount, count > 0 else { return nil }
    return "[the comments are not stored; \(hint)]"
  }
}

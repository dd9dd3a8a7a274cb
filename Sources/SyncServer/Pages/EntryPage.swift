import SyncCache
import SyncCore
import SyncHTML
import SyncPresent

/// One entry, with its own text, its article and its comments.
struct EntryPage {
  private static let longestDetail = 300

  let context: PageContext

  func view(for request: Request) throws -> View {
    let key = EntryKey(source: try request.required("source"), id: try request.required("id"))
    let fetch = context.links.entry(key, adding: Errand.Task.fetch.parameters)
    guard let detail = try context.cache.entry(source: key.source, id: key.id) else {
      try context.lookup.requireSource(key.source)
      return View(
        template: "entry", title: "Not in the cache",
        values: ["entry": JSON.null, "fetch": fetch, "source": key.source], status: .notFound)
    }
    let values = heading(of: detail).merging(content(of: detail)).merging(thread(of: detail))
    return View(
      template: "entry", title: detail.entry.headline, values: ["entry": values, "fetch": fetch])
  }

  private func heading(of detail: EntryDetail) -> JSON {
    let entry = detail.entry
    let values: JSON = [
      "facts": EntryFacts(entry).inFull(withOrigin: true),
      "commentCount": entry.commentCount?.counting("comment"),
      "isStale": detail.isStale,
      "discussion": entry.discussionURL,
      "savedBody": entry.kind == .url ? entry.url.map(context.links.body) : nil,
      "enclosures": entry.enclosures.map { ["url": $0.url, "label": label(for: $0.type)] as JSON },
    ]
    return values.merging(context.heading(of: entry))
  }

  private func label(for mediaType: String?) -> String {
    switch mediaType?.cut(at: "/").head.asciiLowercased {
    case "audio": "Audio"
    case "video": "Video"
    case "image": "Picture"
    default: "Attachment"
    }
  }

  private func content(of detail: EntryDetail) -> JSON {
    let entry = detail.entry
    let own = Prose(html: entry.html, text: entry.text, of: entry, in: context)
    let article = detail.article.flatMap {
      Prose(html: $0.html, text: $0.text, of: entry, in: context)
    }
    // A post says the same as its page, or the start of it.
    let isRepeated = entry.kind == .post && article != nil
    let hasSavedPicture =
      article?.showsPicture == true || (!isRepeated && own?.showsPicture == true)
    return [
      "picture": hasSavedPicture ? nil : context.address(ofImage: entry.imageURL),
      "own": isRepeated ? nil : own?.json,
      "foldedOwn": isRepeated ? own?.json : nil,
      "options": entry.pollOptions,
      "hasOptions": !entry.pollOptions.isEmpty,
      "details": details(of: entry),
      "article": article?.json,
      "articleFacts": detail.article.map(facts),
      "articleError": detail.articleError,
      "hasNothingToRead": own == nil && article == nil && detail.articleError == nil
        && [.story, .post].contains(entry.kind) && entry.url != nil,
    ]
  }

  private func facts(of article: Article) -> JSON {
    [
      "author": article.author, "words": article.wordCount.counting("word"),
      "saved": context.moment(article.fetchedAt),
    ]
  }

  /// An item of a JSON API may be nothing but these.
  private func details(of entry: Entry) -> JSON {
    let members = entry.kind == .item ? entry.parsedDetails.compacted.members ?? [] : []
    guard !members.isEmpty else { return .null }
    let rows: [JSON] = members.map { member in
      let text = member.value.scalarText ?? member.value.text
      return ["name": member.key, "value": text.shortened(to: Self.longestDetail)]
    }
    return ["rows": rows]
  }

  private func thread(of detail: EntryDetail) -> JSON {
    let entry = detail.entry
    let comments = CommentTree.roots(of: detail.thread?.comments ?? [])
    let isUnsaved =
      detail.thread == nil && entry.discussionURL != nil && entry.commentCount ?? 0 > 0
    let isTruncated = detail.thread?.isTruncated == true
    return [
      "hasThread": !comments.isEmpty || isUnsaved || isTruncated,
      "comments": comments.map { values(of: $0, on: entry) },
      "isUnsaved": isUnsaved,
      "isTruncated": isTruncated,
    ]
  }

  private func values(of tree: CommentTree, on entry: Entry) -> JSON {
    let comment = tree.comment
    return [
      "id": comment.id,
      "author": comment.isRemoved ? "[removed]" : comment.author ?? "[unknown]",
      "written": context.moment(comment.publishedAt),
      "body": Prose(html: comment.html, text: comment.text, of: entry, in: context)?.json,
      "replyCount": tree.size > 1 ? (tree.size - 1).counting("reply", "replies") : nil,
      "replies": tree.replies.map { values(of: $0, on: entry) },
    ]
  }
}

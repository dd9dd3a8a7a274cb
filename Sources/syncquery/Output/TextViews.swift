import FoundationEssentials
import SyncCLI
import SyncCache
import SyncCore

/// The output for people.
struct TextViews {
  private let now = Date()
  private let width = Terminal.width

  func table(of lists: [ListSummary]) -> [Line] {
    let rows = lists.map { list in
      let next = list.nextRefreshAt.map {
        $0 <= now ? "due" : $0.since(now) > .days(366) ? "stopped" : "in " + rough($0.since(now))
      }
      return [
        list.name, list.freshness.label, String(list.entryCount), list.refreshedAt.map(ago) ?? "-",
        next ?? "-",
        list.lastError ?? "",
      ]
    }
    let hasErrors = lists.contains { $0.lastError != nil }
    return TextLayout.table(
      ["LIST", "STATE", "ENTRIES", "REFRESHED", "NEXT", hasErrors ? "LAST ERROR" : ""], rows
    ) {
      row in
      !lists[row].isReadable
        ? .bad : lists[row].freshness == .stale || lists[row].lastError != nil ? .doubtful : nil
    }
  }

  func lines(of page: Page, limit: Int) -> [Line] {
    let list = page.list
    let heading = joined(
      list.name, list.title, list.entryCount.counting("entry", "entries"),
      page.number.map { "page \($0)" },
      list.refreshedAt.map { "refreshed " + ago($0) }, page.isStale ? "STALE" : nil)
    let error = list.lastError.map { [Line("last refresh failed: " + $0, .bad)] } ?? []
    return [Line(heading, page.isStale ? .doubtful : .strong)] + error + [""]
      + lines(of: Array(page.entries.prefix(limit)), from: page.firstPosition)
  }

  func lines(of entries: [Entry], from first: Int) -> [Line] {
    let digits = String(first + entries.count - 1).count
    return entries.enumerated().flatMap { index, entry in
      let number = String(first + index)
      let label = String(repeating: " ", count: digits - number.count) + number + ". "
      return [
        Line(label + headline(of: entry)),
        Line(String(repeating: " ", count: digits + 2) + byline(of: entry), .faint),
      ]
    }
  }

  func lines(of detail: EntryDetail) -> [Line] {
    let entry = detail.entry
    var lines = TextLayout.wrap(entry.title ?? entry.id, width: width).map { Line($0, .strong) }
    if let url = entry.url { lines.append(Line(url)) }
    lines.append(
      Line(
        joined(
          byline(of: entry), "refreshed " + ago(entry.refreshedAt), detail.isStale ? "STALE" : nil),
        .faint))
    if let text = entry.text {
      lines += [""] + TextLayout.wrap(text, width: width).map { Line($0) }
    }
    for comment in detail.thread?.comments ?? [] {
      let indent = String(repeating: " ", count: min(max(comment.depth, 0), width / 4) * 2)
      let head =
        comment.isRemoved ? "[removed]" : joined(comment.author, comment.publishedAt.map(ago))
      let body = comment.text.map { TextLayout.wrap($0, width: width - indent.count) } ?? []
      lines += ["", Line(indent + head, .faint)] + body.map { Line($0.isEmpty ? "" : indent + $0) }
    }
    if detail.thread?.isTruncated == true {
      lines += ["", "[truncated: more comments exist than are stored; see max_comments]"]
    }
    if detail.thread == nil, entry.kind == .story, entry.commentCount ?? 0 > 0 {
      lines += [
        "",
        "[the comments are not stored; try: syncquery fetch \(entry.source) \(entry.id) --wait]",
      ]
    }
    return lines
  }

  func lines(of status: Status, path: String) -> [Line] {
    func rate(_ value: (Status.Activity) -> Double?) -> String {
      guard let total = value(status.activity) else { return "" }
      return
        "; hit rate \(Int(clamping: (total * 100).rounded()))%, last day \(TextLayout.sparkline(status.hourlyActivity.map(value)))"
    }
    let (activity, unwell) = (status.activity, status.lists.count { $0.freshness != .fresh })
    let worker =
      status.worker == .daemon
      ? "a daemon is running" : status.worker == .once ? "a run is under way" : "not running now"
    let facts = [
      [
        "health",
        unwell == 0
          ? "healthy" : "UNHEALTHY: \(unwell) of \(status.lists.count.counting("list")) not fresh",
      ],
      ["worker", worker],
      [
        "cache",
        "\(path), \(ByteCount.brief(status.bytes.total)) of \(ByteCount.brief(status.bytes.limit))",
      ],
      [
        "entries",
        "\(status.entries.total); on no list \(status.entries.limited) of \(status.entries.limit)",
      ],
      [
        "responses",
        "\(status.responses.total); evictable \(status.responses.limited) of \(status.responses.limit)",
      ],
      [
        "requests",
        "\(activity.downloaded) downloaded, \(activity.notModified) not modified, \(activity.failed) failed"
          + rate(\.requestHitRate),
      ],
      [
        "reads",
        "\(activity.hits.counting("hit")), \(activity.misses.counting("miss", "misses"))"
          + rate(\.readHitRate),
      ],
    ]
    let quotas = status.quotas.map { quota in
      let reset = quota.resetsAt.map { "; resets in " + rough($0.since(now)) } ?? ""
      return ["quota", "\(quota.source): \(quota.remaining) of \(quota.limit) units left\(reset)"]
    }
    return TextLayout.table([], facts + quotas) { $0 > 0 ? nil : unwell == 0 ? .good : .bad } + [""]
      + table(of: status.lists)
  }

  private func headline(of entry: Entry) -> String {
    let title =
      entry.title ?? entry.text?.shortened(to: 200).words.joined(separator: " ").shortened(to: 80)
    let host = entry.url?.parts("/").dropFirst(2).first.map { $0.after(prefix: "www.") ?? $0 }
    guard let title else { return entry.url ?? entry.id }
    return entry.kind == .story ? title + (host.map { " (\($0))" } ?? "") : title
  }

  private func byline(of entry: Entry) -> String {
    let details = JSON(text: entry.details) ?? .null
    let unit = entry.kind == .video ? "like" : entry.kind == .channel ? "subscriber" : "point"
    return joined(
      details["duration_seconds"].int.map { Duration.seconds($0).brief },
      details["live_status"].string.flatMap { $0 == "none" ? nil : $0 },
      details["view_count"].int?.counting("view"),
      entry.score?.counting(unit), entry.author.map { "by " + $0 }, entry.publishedAt.map(ago),
      entry.commentCount?.counting("comment"), "\(entry.source) \(entry.id)")
  }

  func ago(_ date: Date) -> String {
    let age = now.since(date)
    return age < .days(30) && age > .seconds(-60)
      ? rough(age) + " ago" : date.formatted(utc: "%Y-%m-%d")
  }

  /// As in `3 min`.
  private func rough(_ duration: Duration) -> String {
    let seconds = max(0, duration.wholeSeconds)
    return seconds < 60
      ? "\(seconds) s"
      : seconds < 3600
        ? "\(seconds / 60) min"
        : seconds < 86400 ? "\(seconds / 3600) h" : (seconds / 86400).counting("day")
  }

  private func joined(_ parts: String?...) -> String {
    parts.compactMap { $0 }.joined(separator: " · ")
  }
}

extension Freshness {
  var label: String { self == .neverLoaded ? "never loaded" : rawValue }
}

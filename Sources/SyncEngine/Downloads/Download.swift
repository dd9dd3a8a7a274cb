import FoundationEssentials
import SyncCore
import SyncHTTP
import SyncStore

/// Something that an entry points to: its image, its article, or a picture in that.
struct Download: Sendable {
  typealias Kind = FailedDownload.Kind

  /// As the entry or the article has it.
  let url: String
  let kind: Kind
  let referrer: Referrer
  /// For an article whose page is saved with its entry: the entry's checksum, which follows that body.
  private(set) var madeFrom: Int?
  private(set) var isOfVideo = false

  /// Nil if the entry has no such thing, or its source has left the config.
  init?(_ kind: Kind, of entry: ListingTable.Links, under config: Config) {
    guard let url = kind == .image ? entry.imageURL : entry.url,
      let referrer = Referrer(of: entry, under: config)
    else { return nil }
    self.url = url
    self.kind = kind
    self.referrer = referrer
    guard kind == .article else { return }
    madeFrom = entry.kind == .url ? entry.checksum : nil
    isOfVideo = entry.kind == .video
  }

  init(picture url: String, in article: Download) {
    self.url = url
    kind = .picture
    referrer = article.referrer
  }

  var source: ConfiguredSource { referrer.source }
  var reach: FailedDownload.Reach { referrer.reach(for: url) }

  /// What is asked for. An article's is the same for all spellings and fragments of its URL.
  var target: String {
    guard kind == .article, madeFrom == nil else { return url }
    return WebURL(url.cut(at: "#").head)?.text ?? url
  }

  /// What the log calls it.
  var subject: String {
    "\(kind == .article ? "article" : "image") \((WebURL(url)?.redacted ?? url).shortened(to: 200))"
  }

  /// False for an image that nothing shows any more.
  func isWanted(in tables: Tables) throws -> Bool {
    switch kind {
    case .image: try tables.listings.hasEntry(withImage: url)
    case .picture: try tables.articles.hasPicture(url)
    case .article: true
    }
  }

  func isSaved(in tables: Tables, at now: Date) throws -> Bool {
    if kind == .article { return try tables.articles.has(url, madeFrom: madeFrom) }
    return try tables.responses.image(at: url, at: now) != nil
  }

  /// Whether a list is to download it.
  func isDue(in tables: Tables, trigger: Job.Trigger, hasRoomToSpare: Bool, at now: Date) throws
    -> Bool
  {
    guard try isNeeded(in: tables, trigger, at: now) else { return false }
    let failure = try tables.downloads.failure(of: url, as: kind, madeFrom: madeFrom)
    return failure?.isDue(for: self, trigger: trigger, hasRoomToSpare: hasRoomToSpare, at: now)
      ?? true
  }

  /// Nil unless it has failed, and is to be tried again by itself.
  func retryTime(in tables: Tables, at now: Date) throws -> Date? {
    guard let time = try tables.downloads.failure(of: url, as: kind, madeFrom: madeFrom)?.retryTime
    else { return nil }
    return try isNeeded(in: tables, .schedule, at: now) ? time : nil
  }

  /// An article and its pictures are fetched once, and an entry's image is revalidated now and then.
  private func isNeeded(in tables: Tables, _ trigger: Job.Trigger, at now: Date) throws -> Bool {
    guard kind == .image else { return try !isSaved(in: tables, at: now) }
    guard let saved = try tables.responses.image(at: url, at: now) else { return true }
    let age = now.since(saved.validatedAt)
    let hasValidators = saved.etag != nil || saved.lastModified != nil
    guard hasValidators else { return age >= source.schedule.maxAge / 2 }
    let isOld = age >= source.schedule.trusted(freshness: .days(1))
    return now >= saved.freshUntil && (isOld || trigger == .hand)
  }
}

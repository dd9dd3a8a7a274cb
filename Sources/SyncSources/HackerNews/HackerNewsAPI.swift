import SyncCache
import SyncCore
import SyncHTTP

/// The endpoints of the Hacker News API.
struct HackerNewsAPI: Sendable {
  /// What a profile's id starts with.
  static let userPrefix = "user:"

  let base: WebURL
  /// Whether there are several rankings, which may have the same stories.
  let sharesItems: Bool

  static func isUserName(_ name: String) -> Bool {
    (1...64).contains(name.utf8.count)
      && name.utf8.allSatisfy { $0.isLetter || $0.isDigit || $0.isOne(of: "-_") }
  }

  /// The ids in an array, which may have nulls for holes.
  static func ids(in json: JSON) -> [String]? {
    guard let elements = json.array?.filter({ !$0.isNull }) else { return nil }
    let ids = elements.compactMap(\.int).filter { $0 > 0 }
    return ids.count == elements.count ? ids.unique().map(String.init) : nil
  }

  func url(_ path: String) -> WebURL { base.appending("/\(path).json") }

  func ranking(_ name: String) -> Resource<[String]> {
    Resource(conditionalFetch("\(name)stories")) { reply in
      let json = try reply.json()
      guard let ids = Self.ids(in: json) else {
        throw Failure.invalidData("the ranking is \(json.isNull ? "null" : "not a list of ids")")
      }
      try Batch.check(count: ids.count)
      return ids
    }
  }

  /// Nil for an item that is unknown, as a very new one is for a while.
  func story(_ id: Int) -> Resource<HackerNewsStory?> {
    var fetch = conditionalFetch("item/\(id)")
    fetch.isShared = sharesItems
    return Resource(fetch) { reply in
      try HackerNewsItem(id: id, reply: reply).map { item in
        HackerNewsStory(item, fetchNumber: reply.fetchNumber)
      }
    }
  }

  func comment(_ id: Int) -> Resource<HackerNewsComment?> {
    part(id) { HackerNewsComment($0) }
  }

  /// A comment or a poll's option.
  func part<Value: Sendable>(
    _ id: Int, decode: @escaping @Sendable (HackerNewsItem) -> Value?
  ) -> Resource<Value?> {
    var resource = Resource(Fetch(url("item/\(id)"))) { reply in
      try HackerNewsItem(id: id, reply: reply).flatMap(decode)
    }
    // These are small and many: saving their responses would only push useful ones out.
    resource.isSaved = false
    resource.fetch.isShared = sharesItems
    return resource
  }

  /// The id of the site's last item, of any kind.
  var lastItem: Resource<Int> {
    var resource = Resource(Fetch(url("maxitem"))) { reply in
      guard let id = try reply.json().int, id > 0 else {
        throw Failure.invalidData("not the id of the last item")
      }
      return id
    }
    resource.isSaved = false
    resource.fetch.isShared = sharesItems
    return resource
  }

  func user(_ name: String) -> Resource<Draft?> {
    Resource(conditionalFetch("user/\(name)")) { reply in
      let json = try reply.json()
      if json.isNull { return nil }
      guard json["id"].string != nil else {
        throw Failure.invalidData("not the profile of \(name)")
      }
      return Draft(Entry(user: name, profile: json), fetchNumber: reply.fetchNumber)
    }
  }

  /// Firebase sends an ETag only when it is asked to.
  private func conditionalFetch(_ path: String) -> Fetch {
    var fetch = Fetch(url(path))
    fetch.headers.append("X-Firebase-ETag", "true")
    return fetch
  }
}

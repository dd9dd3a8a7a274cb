import SyncCore
import SyncHTTP

/// Where one list of a `json` source comes from.
struct JSONEndpoint: Sendable {
  private static let longestName = 100

  /// Its key in the config's `urls`; empty for the `url`.
  let name: String
  let url: WebURL
  let body: Fetch.Body?
  /// Those of its own requests alone, so that no cursor can bring another list's to its server.
  let secrets: [String]

  /// The source's headers have to be read first.
  static func all(in config: ConfigValue) throws -> [JSONEndpoint] {
    let context = config.context
    let inHeaders = context.secrets
    let body = try config["body"].body()
    return try urls(in: config).map { name, value in
      let (url, inURL) = try context.collectingSecrets(during: value.requiredURL)
      let secrets = inHeaders + inURL + (body?.secrets ?? []) + url.randomParts
      return JSONEndpoint(name: name, url: url, body: body, secrets: secrets)
    }
  }

  /// Several APIs may use the same ids.
  var idPrefix: String { name.isEmpty ? "" : name + ":" }

  var links: LinkedPages { LinkedPages(first: url, secrets: secrets) }

  var firstFetch: Fetch {
    var fetch = Fetch(url, pausesWhenGone: true)
    fetch.body = body
    return fetch
  }

  /// The whole number that the first request has in a slot, if it has one.
  func firstValue(in slot: JSONPaging.Slot) -> String? {
    switch slot {
    case .parameter(let name): url.parameter(name).flatMap { Int($0) }?.description
    case .body(let pointer): pointer.value(in: body?.json ?? .null).int?.description
    }
  }

  func fetch(with value: JSON, in slot: JSONPaging.Slot) -> Fetch {
    var fetch = Fetch(url)
    fetch.body = body
    switch slot {
    case .parameter(let name):
      fetch.url = url.appending(query: [(name, value.scalarText ?? value.text)]).hiding(secrets)
    case .body(let pointer):
      fetch.body = body.map { body in
        Fetch.Body(json: pointer.setting(value, in: body.json) ?? body.json, secrets: body.secrets)
      }
    }
    return fetch
  }

  func fetch(atLink cursor: String) throws -> Fetch {
    var fetch = try links.fetch(at: cursor)
    guard body == nil || fetch.url.origin == url.origin else {
      throw Failure(.refused, "refused to POST the body to \(fetch.url.origin), for the next page")
    }
    fetch.body = body
    return fetch
  }

  private static func urls(in config: ConfigValue) throws -> [(key: String, value: ConfigValue)] {
    let table = config["urls"]
    guard table.isPresent else { return [("", config["url"])] }
    guard !config["url"].isPresent else { throw config.mistake("give either \"url\" or \"urls\"") }
    guard table.json.members?.isEmpty == false else {
      throw table.mistake(#"expected names with their URLs, as in {"a": "https://example.com/a"}"#)
    }
    let members = try table.members()
    for (name, value) in members { try check(name: name, of: value) }
    return members
  }

  private static func check(name: String, of value: ConfigValue) throws {
    guard name != ListDefinition.latestKey else {
      throw value.mistake("this name is taken by the list of the newest entries of all")
    }
    let isPlain = name == name.printableLine.trimmed && !name.contains(":")
    guard isPlain, (1...longestName).contains(name.count) else {
      throw value.mistake(
        "a name has 1 to \(longestName) characters, with no colon and no blank at either end")
    }
  }
}

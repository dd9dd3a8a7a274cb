import SyncCore
import SyncHTTP
import SyncSources

/// The config's `hosts`: how far apart the requests to some names are to be.
package struct HostRules: Sendable {
  package struct Rule: Sendable, Hashable {
    /// In lower case. It stands for its subdomains too.
    package let name: String
    package let interval: Duration
  }

  private static let intervals = Duration.milliseconds(1)...Duration.days(1)

  package private(set) var all: [Rule] = []
  private var byName: [String: Rule] = [:]

  package init() {}

  init(_ config: ConfigValue) throws {
    for (key, value) in try config.members() {
      let name = try Self.name(key, of: value)
      guard byName[name] == nil else { throw value.mistake("this host is given twice") }
      let rule = Rule(name: name, interval: try Self.interval(in: value))
      all.append(rule)
      byName[name] = rule
    }
  }

  /// A subdomain's own rule takes the place of its domain's.
  func rule(for url: WebURL) -> Rule? {
    guard !all.isEmpty else { return nil }
    let domains = sequence(first: url.hostName) { $0.cut(at: ".").tail }
    return domains.lazy.compactMap { byName[$0] }.first { _ in true }
  }

  private static func name(_ key: String, of value: ConfigValue) throws -> String {
    let typed = key.trimmed.lowercased()
    let isBareIPv6 = typed.parts(":").count > 2 && !typed.contains("/") && !typed.hasPrefix("[")
    let authority = isBareIPv6 ? "[\(typed)]" : String(typed.drop { $0 == "*" || $0 == "." })
    let name = (WebURL(typed) ?? WebURL("http://\(authority)/"))?.hostName ?? ""
    let isInternationalName = !typed.isASCII && !typed.containsByte { $0.isOne(of: "/:@*") }
    let isNameAlone = isInternationalName || [name, name + ".", "[\(name)]"].contains(typed)
    guard !name.isEmpty, isNameAlone else {
      let example = name.nonEmpty ?? "example.com"
      throw value.mistake("expected a host's name alone, such as \(example.quoted)")
    }
    return name
  }

  private static func interval(in value: ConfigValue) throws -> Duration {
    guard value.json.members != nil else {
      throw value.mistake(#"expected an object, such as {"interval": "1m"}"#)
    }
    try value.members(allowed: ["interval"])
    let given = value["interval"]
    guard let interval = given.json.scalarText.flatMap(Duration.init(parsing:)),
      intervals.contains(interval)
    else { throw given.mistake(#"expected a duration of up to a day, such as "250ms" or "1m""#) }
    return interval
  }
}

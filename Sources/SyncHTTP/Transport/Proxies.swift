import SyncCore

/// The proxies that the environment names. libcurl decides which request each one carries.
struct Proxies {
  private static let variables = [
    "http_proxy", "https_proxy", "HTTPS_PROXY", "all_proxy", "ALL_PROXY",
  ]
  /// libcurl's, for a proxy that is not reached by https.
  private static let defaultPort = 1080

  private let settings: [String]

  init(_ environment: Environment) {
    settings = Self.variables.compactMap { environment[$0] }
  }

  var isEmpty: Bool { settings.isEmpty }

  /// The hosts of those that listen on a port.
  func hosts(onPort port: Int) -> [String] {
    settings.compactMap { setting in
      let authority = (setting.contains("://") ? setting.cut(at: ":").tail : "//" + setting) ?? ""
      guard let proxy = WebURL("https:" + authority) else { return nil }
      let hasPort = authority.contains(":\(proxy.port)") || setting.hasPrefix("https:")
      return (hasPort ? proxy.port : Self.defaultPort) == port ? proxy.host : nil
    }
  }
}

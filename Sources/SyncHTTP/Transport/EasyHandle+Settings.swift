import SyncCore

extension EasyHandle {
  /// What all requests of a transport have in common.
  struct Settings {
    private static let proxyVariables = [
      "http_proxy", "https_proxy", "HTTPS_PROXY", "all_proxy", "ALL_PROXY",
    ]

    let userAgent: String
    let caBundle: String?
    let caFolder: String?
    let mayUseProxy: Bool

    /// libcurl reads the proxy variables itself, but leaves those for certificates to the program.
    init(userAgent: String, environment: Environment) {
      self.userAgent = userAgent
      caBundle = environment["CURL_CA_BUNDLE"] ?? environment["SSL_CERT_FILE"]
      caFolder = environment["SSL_CERT_DIR"]
      mayUseProxy = Self.proxyVariables.contains { environment[$0] != nil }
    }
  }
}

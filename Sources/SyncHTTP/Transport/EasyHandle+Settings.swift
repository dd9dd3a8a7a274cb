import SyncCore

extension EasyHandle {
  /// What all requests of a transport have in common.
  struct Settings {
    let userAgent: String
    let caBundle: String?
    let caFolder: String?
    let proxies: Proxies

    /// libcurl reads the proxy variables itself, but leaves those for certificates to the program.
    init(userAgent: String, environment: Environment) {
      self.userAgent = userAgent
      caBundle = environment["CURL_CA_BUNDLE"] ?? environment["SSL_CERT_FILE"]
      caFolder = environment["SSL_CERT_DIR"]
      proxies = Proxies(environment)
    }
  }
}

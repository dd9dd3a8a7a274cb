import Glibc
import SyncCore

/// A host and perhaps a port, as in a `Host` header.
struct Authority {
  /// In lower case, and without brackets or a last dot.
  let host: String
  let port: String?

  init(_ text: String) {
    let text = text.trimmed.asciiLowercased
    if let bracketed = text.after(prefix: "[") {
      let (address, rest) = bracketed.cut(at: "]")
      host = address
      port = rest?.after(prefix: ":")
    } else {
      let (name, rest) = text.cut(at: ":")
      host = name.hasSuffix(".") ? String(name.dropLast()) : name
      port = rest
    }
  }

  var isIPAddress: Bool {
    var address = in6_addr()
    return inet_pton(AF_INET, host, &address) == 1 || inet_pton(AF_INET6, host, &address) == 1
  }
}

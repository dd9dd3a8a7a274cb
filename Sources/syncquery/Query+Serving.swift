import SyncCLI
import SyncCore
import SyncServer

// `syncquery serve`.
extension Query {
  func serve() throws -> ExitCode {
    let access = try access()
    let server = try Server(cache: cache, address: listenAddress(), access: access)
    var address = server.address
    if case .token(let token) = access, !invocation.has(.tokenFile) {
      address += "?token=" + token.text
    }
    try print(json: ["url": address], text: [Line(address)])
    try server.run()
    return .done
  }

  private func listenAddress() throws -> ListenAddress {
    guard let text = invocation.value(.listen) else { return .standard }
    guard let address = ListenAddress(text) else {
      let examples = "an address and a port, such as 127.0.0.1:8377, 0.0.0.0:8377 or [::1]:8377"
      throw Option.listen.refusal(of: text, expected: examples)
    }
    return address
  }

  private func access() throws -> Access {
    let hosts = invocation.values(.host)
    if invocation.has(.noToken) {
      guard !invocation.has(.tokenFile) else {
        throw Failure(.usage, "give either --token-file or --no-token")
      }
      if let odd = hosts.first(where: { $0.containsByte { $0.isOne(of: "/,* ") } }) {
        throw Option.host.refusal(of: odd, expected: "one name, such as news.example.com")
      }
      return .open(hosts: hosts)
    }
    if !hosts.isEmpty {
      Terminal.complain("syncquery: --host has no effect without --no-token")
    }
    guard let file = invocation.value(.tokenFile) else { return .token(.random()) }
    return .token(try Token(contentsOf: invocation.environment.resolve(file)))
  }
}

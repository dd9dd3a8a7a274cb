import SyncCore

/// A running `syncquery serve`.
package final class Served: Sendable {
  package let process: Child
  /// As it has printed it.
  package let address: String
  package let port: UInt16
  package let token: String?

  /// `prefix` is a command that runs it.
  package init(in sandbox: Sandbox, _ options: [String] = [], under prefix: [String] = [])
    async throws
  {
    let command = prefix + ["syncquery", "serve", "--listen", "127.0.0.1:0"] + options
    let process = try Child(command, in: sandbox)
    try await eventually { (process.output + process.errors).hasSuffix("\n") }
    self.process = process
    address = process.output.trimmed
    let (base, query) = address.cut(at: "?")
    guard let port = base.parts(":").last.flatMap({ UInt16($0.dropLast()) }) else {
      throw Failure(.usage, "the server did not start: \(process.errors)")
    }
    self.port = port
    token = query?.after(prefix: "token=")
  }

  package var credentials: [String: String] {
    token.map { ["Authorization": "Bearer " + $0] } ?? [:]
  }

  /// For a browser.
  package func url(_ target: String) -> String {
    let separator = target.contains("?") ? "&" : "?"
    return "http://127.0.0.1:\(port)\(target)" + (token.map { separator + "token=" + $0 } ?? "")
  }

  /// On a connection of its own, and with the token.
  package func ask(_ target: String, method: String = "GET", headers: [String: String] = [:]) throws
    -> Client.Response
  {
    try Client(port: port).ask(method, target, headers: credentials.merging(headers) { $1 })
  }

  package func stream() throws -> Client {
    let client = try Client(port: port)
    let response = try client.ask("GET", "/events", headers: credentials)
    guard response.headers["content-type"] == "text/event-stream" else {
      throw Failure(.refused, response.text)
    }
    return client
  }
}

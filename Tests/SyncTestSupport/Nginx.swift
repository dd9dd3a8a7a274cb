import SyncCore

/// A real HTTPS server on loopback, which speaks HTTP/2 unless told otherwise. It serves the sandbox's folder under
/// `/files/`, and passes all else on to the sandbox's origin.
package final class Nginx: Sendable {
  private static let program = "/usr/sbin/nginx"
  private static let address = "127.0.0.2"

  package static var isInstalled: Bool { Path.exists(program) }

  package let url: String
  /// Makes a client trust this server.
  package let environment: [String: String]
  private let sandbox: Sandbox
  private let process: Child

  package init(in sandbox: Sandbox, speaksHTTP2: Bool = true, directives: String = "") async throws
  {
    // nginx cannot pick a free port. The origin has picked one, and holds it on another loopback address.
    let endpoint = "\(Self.address):\(sandbox.origin.url.parts(":").last ?? "")"
    let temporaryPaths = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map {
      "\($0)_temp_path temporary;"
    }
    let config = """
      daemon off; master_process off; pid nginx.pid; error_log stderr;
      events { worker_connections 1000; }
      http {
        \(temporaryPaths.joined(separator: " "))
        log_format connections '$server_protocol $connection';
        access_log access.log connections;
        server {
          listen \(endpoint) ssl \(speaksHTTP2 ? "http2" : "");
          ssl_certificate cert.pem; ssl_certificate_key key.pem;
          \(directives)
          location /files/ { alias \(sandbox.folder)/; }
          location / { proxy_pass \(sandbox.origin.url); }
        }
      }
      """
    try sandbox.write(config, to: "nginx.conf")
    try await sandbox.makeCertificate(for: Self.address)
    self.sandbox = sandbox
    url = "https://\(endpoint)"
    environment = ["SSL_CERT_FILE": sandbox.folder + "/cert.pem"]
    process = try Child([Self.program, "-p", sandbox.folder, "-c", "nginx.conf"], in: sandbox)
    // It writes this file once it listens.
    try await eventually { Path.exists(sandbox.folder + "/nginx.pid") }
  }

  /// For each request that it has answered, the protocol and the number of the connection.
  package func log() throws -> [String] {
    Array(
      String(utf8: try File.read(userFile: sandbox.folder + "/access.log")).parts("\n").dropLast())
  }
}

extension Sandbox {
  /// Writes `key.pem` and the self-signed `cert.pem`.
  package func makeCertificate(for address: String) async throws {
    let command = """
      openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 1 -subj /CN=test
      -addext subjectAltName=IP:\(address) -keyout key.pem -out cert.pem
      """
    let result = try await Child(command.words, in: self).finish()
    guard result.code == 0 else { throw Failure(.usage, result.errors) }
  }
}

import Glibc

/// Environment variables, as a value that tests can make up.
package struct Environment: Sendable {
  package static var process: Environment {
    var variables: [String: String] = [:]
    var cursor = environ
    while let entry = cursor.pointee {
      let (name, value) = String(cString: entry).cut(at: "=")
      variables[name] = value
      cursor += 1
    }
    return Environment(variables)
  }

  private let variables: [String: String]

  package init(_ variables: [String: String]) { self.variables = variables }

  /// An empty variable counts as unset.
  package subscript(name: String) -> String? { variables[name]?.nonEmpty }

  package var home: String {
    self["HOME"] ?? getpwuid(getuid()).map { String(cString: $0.pointee.pw_dir) } ?? "/"
  }

  /// The absolute form of a path as a user wrote it, with `~` expanded.
  package func resolve(_ path: String, from folder: String = Path.current) -> String {
    if let rest = path.after(prefix: "~/") { return "\(home)/\(rest)" }
    return path.hasPrefix("/") ? path : Path.join(folder, path.after(prefix: "./") ?? path)
  }
}

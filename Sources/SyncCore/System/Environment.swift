import Glibc

/// Environment variables, as a value that tests can make up.
package struct Environment: Sendable {
  /// `ProcessInfo` takes twice as long, which shows in the start-up time of `syncquery`.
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

  package init(_ variables: [String: String]) {
    self.variables = variables
  }

  package func setting(_ name: String, to value: String) -> Environment {
    Environment(variables.merging([name: value]) { _, new in new })
  }

  package func removing(_ names: Set<String>) -> Environment {
    Environment(variables.filter { !names.contains($0.key) })
  }

  package var names: [String] { Array(variables.keys) }

  /// As a new process is given them.
  package var assignments: [String] { variables.map { "\($0.key)=\($0.value)" } }

  /// An empty variable counts as unset.
  package subscript(name: String) -> String? { variables[name]?.nonEmpty }

  /// Foundation's home folder would not do: it prefers the user's account to `HOME`, and reads the
  /// process's variables instead of these.
  package var home: String {
    if let home = self["HOME"] { return home }
    guard let account = getpwuid(getuid()) else { return "/" }
    return String(cString: account.pointee.pw_dir)
  }

  /// The absolute form of a path as a user wrote it, with `~` expanded.
  package func resolve(_ path: String, from folder: String = Path.current) -> String {
    if path.hasPrefix("/") { return path }
    if let pathInHome = path.after(prefix: "~/") { return "\(home)/\(pathInHome)" }
    let relativePath = path.after(prefix: "./") ?? path
    return Path.join(folder, relativePath)
  }
}

/// A program's command table. Parsing, help, the man page and the completions all come from it.
package struct Program: Sendable {
  package let name: String
  package let summary: String
  /// The options that every command takes.
  package let options: [Option]
  package let commands: [Command]
  /// Environment variables, with what each does.
  package let variables: KeyValuePairs<String, String>

  package init(
    name: String,
    summary: String,
    options: [Option],
    commands: [Command],
    variables: KeyValuePairs<String, String>
  ) {
    self.name = name
    self.summary = summary
    self.options = options + [.help, .version]
    self.commands = commands + [.manual, .completions]
    self.variables = variables
  }

  var commandNames: [String] { commands.map(\.name) }
}

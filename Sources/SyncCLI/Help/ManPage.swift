import SyncCore

extension Command {
  static let manual = Command(
    "manual", .none, "Print the man page.",
    example: "manual | man -l -"
  ) { invocation in
    try Terminal.print(ManPage(program: invocation.program).text)
    return .done
  }
}

/// A program's manual, in roff.
private struct ManPage {
  let program: Program

  var text: String {
    let name = program.name
    let otherProgram = name == "syncworker" ? "syncquery" : "syncworker"
    return #"""
      .TH \#(name.uppercased()) 1 "" "syncworker \#(productVersion)"
      .SH NAME
      \#(name) \- \#(program.summary)
      .SH SYNOPSIS
      \fB\#(name)\fR \fICOMMAND\fR [\fIOPTIONS\fR]
      \#(section("COMMANDS", program.commands.flatMap(lines(of:))))
      \#(section("EXAMPLES", unfilled(examples)))
      \#(section("OPTIONS", list(program.options.map(\.definition))))
      \#(section("EXIT STATUS", list(exitCodes)))
      \#(section("ENVIRONMENT", list(variables)))
      .SH SEE ALSO
      .BR \#(otherProgram) (1),
      and the pages in share/doc/syncworker.
      """#
  }

  private func lines(of command: Command) -> [String] {
    let item = list([Definition(term: command.synopsis, meaning: command.summary)])
    guard !command.options.isEmpty else { return item }
    return item + indented(list(command.options.map(\.definition)))
  }

  private var examples: [String] {
    program.commands.map { escaped("\(program.name) \($0.example)") }
  }

  private var exitCodes: [Definition] {
    ExitCode.allCases.map { Definition(term: String($0.rawValue), meaning: $0.meaning) }
  }

  private var variables: [Definition] {
    program.variables.map { Definition(term: $0.key, meaning: $0.value) }
  }

  // MARK: Roff

  private func section(_ title: String, _ lines: [String]) -> String {
    let heading = ".SH \(title)"
    return ([heading] + lines).joined(separator: "\n")
  }

  private func list(_ definitions: [Definition]) -> [String] {
    definitions.flatMap { [".TP", bold($0.term), escaped($0.meaning)] }
  }

  private func indented(_ lines: [String]) -> [String] {
    [".RS"] + lines + [".RE"]
  }

  private func unfilled(_ lines: [String]) -> [String] {
    [".nf"] + lines + [".fi"]
  }

  private func bold(_ text: String) -> String {
    #"\fB\#(escaped(text))\fR"#
  }

  private func escaped(_ text: String) -> String {
    // Without this, a leading dot or quote would make the line a request.
    let zeroWidthCharacter = #"\&"#
    return zeroWidthCharacter + text.replacing(#"\"#, with: #"\e"#).replacing("-", with: #"\-"#)
  }
}

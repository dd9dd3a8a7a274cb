import SyncCore

extension Command {
  static let manual = Command("manual", .none, "Print the man page.", example: "manual | man -l -")
  { invocation in
    try Terminal.print(invocation.program.manPage)
    return .done
  }
}

extension Program {
  fileprivate var manPage: String {
    func escape(_ text: String) -> String {
      "\\&" + text.replacing("\\", with: "\\e").replacing("-", with: "\\-")
    }
    func item(_ term: String, _ meaning: String) -> [String] {
      [".TP", "\\fB\(escape(term))\\fR", escape(meaning)]
    }
    func items(_ options: [Option]) -> [String] {
      options.flatMap { item($0.synopsis, $0.summary) }
    }

    var lines = [
      ".TH \(name.uppercased()) 1 \"\" \"syncworker \(productVersion)\"", ".SH NAME",
      "\(name) \\- \(summary)",
    ]
    lines += [".SH SYNOPSIS", "\\fB\(name)\\fR \\fICOMMAND\\fR [\\fIOPTIONS\\fR]", ".SH COMMANDS"]
    for command in commands {
      lines +=
        item(command.synopsis, command.summary)
        + (command.options.isEmpty ? [] : [".RS"] + items(command.options) + [".RE"])
    }
    lines += [".SH EXAMPLES", ".nf"] + commands.map { escape("\(name) \($0.example)") } + [".fi"]
    lines += [".SH OPTIONS"] + items(options)
    lines +=
      [".SH EXIT STATUS"] + ExitCode.allCases.flatMap { item(String($0.rawValue), $0.meaning) }
    lines += [".SH ENVIRONMENT"] + variables.flatMap { item($0.key, $0.value) }
    lines += [
      ".SH SEE ALSO", ".BR \(name == "syncworker" ? "syncquery" : "syncworker") (1),",
      "and the pages in share/doc/syncworker.",
    ]
    return lines.joined(separator: "\n")
  }
}

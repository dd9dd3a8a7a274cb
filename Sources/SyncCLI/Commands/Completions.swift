import SyncCore

extension Command {
  static let completions = Command(
    "completions", .fixed(["SHELL"]), "Print the completions for bash, zsh or fish.",
    example: "completions bash >> ~/.bash_completion"
  ) {
    invocation in
    let (program, shell) = (invocation.program, invocation.argument(0))
    guard let script = ["bash": program.bash, "zsh": program.zsh, "fish": program.fish][shell]
    else {
      throw Failure(.usage, "unknown shell \(shell.quoted); expected bash, zsh or fish")
    }
    try Terminal.print(script)
    return .done
  }

  fileprivate var takesListNames: Bool {
    operands == .names || operands == .fixed(["NAME"]) || operands == .fixed(["LIST"])
  }
  fileprivate var takesFile: Bool { operands == .fixed(["FILE"]) }
  fileprivate var brief: String { summary.cut(at: ".").head.replacing("'", with: "") }
}

extension Program {
  /// A shell command that prints the names of the lists.
  private static let listNames =
    #"syncquery lists --json 2>/dev/null | grep -o '"name":"[^"]*' | cut -c9-"#

  private var fileOptions: [String] { options.filter { $0.value == "FILE" }.flatMap(\.spellings) }
  private var commandPattern: String { commands.map(\.name).joined(separator: "|") }

  private func spellings(for command: Command?) -> String {
    ((command?.options ?? []) + options).map { "--" + $0.name }.joined(separator: " ")
  }

  fileprivate var bash: String {
    let cases = commands.map { command in
      let operands = command.takesListNames ? "$(\(Self.listNames))" : ""
      return "    \(command.name)) words='\(spellings(for: command)) '\(operands) ;;"
    }
    return """
      _\(name)() {
        local word command words current=${COMP_WORDS[COMP_CWORD]}
        case ${COMP_WORDS[COMP_CWORD-1]} in \(fileOptions.joined(separator: "|"))) return ;; esac
        for word in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
          case $word in \(commandPattern)) command=$word; break ;; esac
        done
        case $command in
      \(cases.joined(separator: "\n"))
          *) words="\(commands.map(\.name).joined(separator: " ")) \(spellings(for: nil))" ;;
        esac
        COMPREPLY=()
        for word in $words; do [[ $word == "$current"* ]] && COMPREPLY+=("$word"); done
        return 0
      }
      complete -o default -F _\(name) \(name)
      """
  }

  fileprivate var zsh: String {
    let cases = commands.map { command in
      let operands =
        command.takesListNames
        ? "; compadd -- ${(f)\"$(\(Self.listNames))\"}" : command.takesFile ? "; _files" : ""
      return "  \(command.name)) compadd -- \(spellings(for: command))\(operands) ;;"
    }
    return """
      #compdef \(name)
      case $words[CURRENT-1] in \(fileOptions.joined(separator: "|"))) _files; return ;; esac
      local -a choices=(\(commands.map { "'\($0.name):\($0.brief)'" }.joined(separator: " ")))
      case ${${words[2,CURRENT-1]}[(r)(\(commandPattern))]} in
      \(cases.joined(separator: "\n"))
        *) _describe command choices; compadd -- \(spellings(for: nil)) ;;
      esac
      """
  }

  fileprivate var fish: String {
    func line(_ option: Option, when condition: String = "") -> String {
      let value = option.value == nil ? "" : option.value == "FILE" ? " -rF" : " -x"
      let summary = option.summary.cut(at: ".").head.replacing("'", with: "")
      return
        "complete -c \(name)\(condition) -l \(option.name)\(option.short.map { " -s " + $0 } ?? "")\(value) -d '\(summary)'"
    }
    var lines =
      ["function __\(name)_lists", "  " + Self.listNames, "end", "complete -c \(name) -f"]
      + options.map { line($0) }
    for command in commands {
      let condition = " -n '__fish_seen_subcommand_from \(command.name)'"
      lines.append(
        "complete -c \(name) -n __fish_use_subcommand -a \(command.name) -d '\(command.brief)'")
      lines += command.options.map { line($0, when: condition) }
      if command.takesListNames {
        lines.append("complete -c \(name)\(condition) -a '(__\(name)_lists)'")
      }
      if command.takesFile { lines.append("complete -c \(name)\(condition) -F") }
    }
    return lines.joined(separator: "\n")
  }
}

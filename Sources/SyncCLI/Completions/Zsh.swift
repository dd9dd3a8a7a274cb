extension Program {
  var zshCompletions: String {
    let choices = commands.map { "'\($0.name):\($0.hint)'" }
    return """
      #compdef \(name)
      case $words[CURRENT-1] in \(fileOptionPattern)) _files; return ;; esac
      local -a choices=(\(choices.joined(separator: " ")))
      case ${${words[2,CURRENT-1]}[(r)(\(commandPattern))]} in
      \(commands.map(zshCase).joined(separator: "\n"))
        *) _describe command choices; compadd -- \(optionWords(for: nil)) ;;
      esac
      """
  }

  private func zshCase(for command: Command) -> String {
    var actions = ["compadd -- \(optionWords(for: command))"]
    switch command.operandCompletion {
    case .listNames: actions.append("compadd -- ${(f)\"$(\(Self.printListNames))\"}")
    case .files: actions.append("_files")
    case .nothing: break
    }
    return "  \(command.name)) \(actions.joined(separator: "; ")) ;;"
  }
}

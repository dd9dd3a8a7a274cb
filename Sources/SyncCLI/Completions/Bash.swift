extension Program {
  var bashCompletions: String {
    """
    _\(name)() {
      local word command words current=${COMP_WORDS[COMP_CWORD]}
      case ${COMP_WORDS[COMP_CWORD-1]} in \(fileOptionPattern)) return ;; esac
      for word in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
        case $word in \(commandPattern)) command=$word; break ;; esac
      done
      case $command in
    \(commands.map(bashCase).joined(separator: "\n"))
        *) words="\(commandNames.joined(separator: " ")) \(optionWords(for: nil))" ;;
      esac
      COMPREPLY=()
      for word in $words; do [[ $word == "$current"* ]] && COMPREPLY+=("$word"); done
      return 0
    }
    complete -o default -F _\(name) \(name)
    """
  }

  private func bashCase(for command: Command) -> String {
    let operands = command.operandCompletion == .listNames ? "$(\(Self.printListNames))" : ""
    return "    \(command.name)) words='\(optionWords(for: command)) '\(operands) ;;"
  }
}

extension Program {
  var fishCompletions: String {
    var lines = [
      "function \(fishListFunction)",
      "  \(Self.printListNames)",
      "end",
    ]
    var rules = ["-f"]
    rules += options.map(\.fishRule)
    rules += commands.flatMap(fishRules)
    lines += rules.map { "complete -c \(name) \($0)" }
    return lines.joined(separator: "\n")
  }

  private var fishListFunction: String { "__\(name)_lists" }

  private func fishRules(for command: Command) -> [String] {
    let afterCommand = "-n '__fish_seen_subcommand_from \(command.name)'"
    var rules = ["-n __fish_use_subcommand -a \(command.name) -d '\(command.hint)'"]
    rules += command.options.map { "\(afterCommand) \($0.fishRule)" }
    switch command.operandCompletion {
    case .listNames: rules.append("\(afterCommand) -a '(\(fishListFunction))'")
    case .files: rules.append("\(afterCommand) -F")
    case .nothing: break
    }
    return rules
  }
}

extension Option {
  fileprivate var fishRule: String {
    var words = ["-l \(name)"]
    if let short {
      words.append("-s \(short)")
    }
    if takesFile {
      words.append("-rF")
    } else if !isFlag {
      words.append("-x")
    }
    words.append("-d '\(hint)'")
    return words.joined(separator: " ")
  }
}

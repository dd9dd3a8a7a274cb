extension JSONSlice {
  /// The text that `JSON.text` would give, without the members at some paths of keys. An object
  /// that is left empty goes too. Arrays stay whole.
  package func text(omitting paths: [ArraySlice<String>] = []) throws(Failure) -> String {
    var writer = JSONWriter()
    try write(omitting: paths.filter { !$0.isEmpty }, to: &writer)
    return String(utf8: writer.bytes)
  }

  private func write(omitting paths: [ArraySlice<String>], to writer: inout JSONWriter)
    throws(Failure)
  {
    guard !paths.isEmpty, let members else { return try writeWhole(to: &writer) }
    writer.write(ascii: "{")
    var isFirst = true
    for (key, value) in members {
      if paths.contains(where: { $0.count == 1 && $0.first == key }) { continue }
      let innerPaths = Self.paths(paths, within: key)
      if value.isOmitted(by: innerPaths) { continue }
      if !isFirst { writer.write(ascii: ",") }
      isFirst = false
      writer.write(key: key)
      try value.write(omitting: innerPaths, to: &writer)
    }
    writer.write(ascii: "}")
  }

  /// Whether the paths, which start at this value, leave nothing of it.
  private func isOmitted(by paths: [ArraySlice<String>]) -> Bool {
    if paths.contains(where: \.isEmpty) { return true }
    guard !paths.isEmpty, let members else { return false }
    return members.allSatisfy { $0.value.isOmitted(by: Self.paths(paths, within: $0.key)) }
  }

  private static func paths(_ paths: [ArraySlice<String>], within key: String) -> [ArraySlice<
    String
  >] {
    paths.compactMap { $0.first == key ? $0.dropFirst() : nil }
  }

  /// Only strings change, and the blanks between tokens go.
  private func writeWhole(to writer: inout JSONWriter) throws(Failure) {
    var rest = document[range]
    while let byte = rest.first {
      if byte == "\"" {
        var scanner = JSONScanner(document, at: rest.startIndex)
        scanner.skipCheckedValue()
        writer.write(string: try scanner.string(at: rest.startIndex..<scanner.index))
        rest = rest[scanner.index...]
      } else {
        let tokens = rest.prefix { $0 != "\"" && !$0.isBlank }
        writer.write(verbatim: tokens)
        rest = rest.dropFirst(tokens.count).drop(while: \.isBlank)
      }
    }
  }
}

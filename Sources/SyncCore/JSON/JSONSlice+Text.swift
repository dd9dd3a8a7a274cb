extension JSONSlice {
  /// The text that `JSON.text` would give, without the members at some paths of keys. An object
  /// that is left empty goes too. Arrays stay whole.
  package func text(omitting paths: [ArraySlice<String>] = []) throws(Failure) -> String {
    var writer = JSONWriter()
    try write(omitting: paths, to: &writer)
    return String(utf8: writer.bytes)
  }

  /// Returns false if the paths have left nothing of it.
  @discardableResult
  private func write(omitting paths: [ArraySlice<String>], to writer: inout JSONWriter)
    throws(Failure) -> Bool
  {
    guard !paths.isEmpty, let members else {
      try writeWhole(to: &writer)
      return true
    }
    writer.write(ascii: "{")
    var hasAny = false
    for (key, value) in members {
      if paths.contains(where: { $0.count == 1 && $0.first == key }) { continue }
      let start = writer.bytes.count
      if hasAny { writer.write(ascii: ",") }
      writer.write(key: key)
      let innerPaths = paths.compactMap { $0.first == key ? $0.dropFirst() : nil }
      if try value.write(omitting: innerPaths, to: &writer) {
        hasAny = true
      } else {
        writer.takeBack(from: start)
      }
    }
    writer.write(ascii: "}")
    return hasAny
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

// Making other objects of some, as text.
extension JSONSlice {
  package init(_ json: JSON) {
    self.init(whole: json.bytes)
  }

  /// An object that has this as its only member.
  package func wrapped(as key: String) -> JSONSlice { Self.object(of: [(key, self)]) }

  /// This object with the members of `other` set in it. Those come first.
  package func merging(_ other: JSONSlice) -> JSONSlice {
    guard let own = members, let added = other.members else { return self }
    let addedKeys = Set(added.lazy.map(\.key))
    return Self.object(
      of: [added.map(\.self), own.filter { !addedKeys.contains($0.key) }].joined())
  }

  private static func object(of members: some Sequence<(key: String, value: JSONSlice)>)
    -> JSONSlice
  {
    var writer = JSONWriter()
    writer.write(ascii: "{")
    for (index, member) in members.enumerated() {
      if index > 0 { writer.write(ascii: ",") }
      writer.write(key: member.key)
      writer.write(verbatim: member.value.document[member.value.range])
    }
    writer.write(ascii: "}")
    return JSONSlice(whole: writer.bytes)
  }

  private init(whole text: [UInt8]) {
    self.init(document: text, range: text.indices)
  }
}

import SyncCore
import SyncHTTP

extension JSONPaging {
  /// Each of these chooses a way.
  private static let choosingKeys = [
    "next", "next_after", "next_cursor", "next_cursor_header", "page_param", "offset_param",
  ]
  static let keys = choosingKeys + ["cursor_param", "pages"]

  init(_ config: ConfigValue, body: JSON?, isSingle: Bool) throws {
    let chosen = try Self.choosingKeys.filter { key in
      // A blank `next` is a pointer to the root, and a blank parameter is none.
      try key == "next" ? config[key].isPresent : config[key].string()?.nonEmpty != nil
    }
    guard chosen.count <= 1 else {
      throw config.mistake("give either \(chosen.map(\.quoted).joined(separator: " or "))")
    }
    if isSingle, let key = (chosen + ["pages"]).first(where: { config[$0].isPresent }) {
      throw config[key].mistake(#"a single "item" has no pages"#)
    }
    let token = try config["next_cursor"].pointer()
    let tokenSlot = try Slot(config["cursor_param"], body: body)
    let header = try Self.headerName(config["next_cursor_header"])
    if let token, let tokenSlot {
      self = .token(token, tokenSlot)
    } else if let header, let tokenSlot {
      self = .headerToken(name: header, tokenSlot)
    } else if token != nil || header != nil || tokenSlot != nil {
      let key = header == nil ? "next_cursor" : "next_cursor_header"
      throw config.mistake(
        #"give both "\#(key)", where a reply has the cursor, and "cursor_param", which takes it"#
      )
    } else if let pointer = try config["next"].pointer() {
      self = .link(pointer)
    } else if let parameter = try config["next_after"].string()?.nonEmpty {
      guard body == nil || !parameter.hasPrefix("/") else {
        throw config["next_after"].mistake("expected a query parameter's name")
      }
      self = .lastID(parameter: parameter)
    } else if let slot = try Slot(config["page_param"], body: body) {
      self = .pageNumber(slot)
    } else if let slot = try Slot(config["offset_param"], body: body) {
      self = .offset(slot)
    } else {
      self = isSingle ? .none : .linkHeader
    }
  }

  private static func headerName(_ config: ConfigValue) throws -> String? {
    guard let name = try config.string()?.nonEmpty else { return nil }
    guard !name.equalsIgnoringCase(Fetch.PagingHeader.link) else {
      throw config.mistake(#"the Link header is followed without this key and "cursor_param""#)
    }
    guard (try? Headers.Field(validating: name, "")) != nil else {
      throw config.mistake(#"expected a header's name, such as "X-Next-Cursor""#)
    }
    return name.lowercased()
  }
}

extension JSONPaging.Slot {
  /// The name of a query parameter, or a pointer into the body. Nil if the value is absent.
  fileprivate init?(_ config: ConfigValue, body: JSON?) throws {
    guard let text = try config.string()?.nonEmpty else { return nil }
    guard let pointer = JSONPointer(parsing: text) else {
      self = .parameter(text)
      return
    }
    guard let body else {
      throw config.mistake(#"expected a query parameter's name; a pointer needs a "body""#)
    }
    guard pointer != .root, pointer.setting(.null, in: body) != nil else {
      throw config.mistake(#"this is no place in "body"; expected one such as "/variables/after""#)
    }
    self = .body(pointer)
  }
}

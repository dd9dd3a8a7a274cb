import SyncCore

extension HackerNewsAPI {
  func streams(for rankings: [String]) -> [LiveStream] {
    let orders = rankings.map { name in
      LiveStream(url: url("\(name)stories")) { event, state in
        guard try state.apply(event), let ids = Self.ids(in: state), !ids.isEmpty else {
          return nil
        }
        return .order(list: name, ids: ids)
      }
    }
    let updates = LiveStream(url: url("updates")) { event, state in
      guard try state.apply(event) else { return nil }
      let users = state["profiles"].array?.compactMap(\.string).map { "user:" + $0 } ?? []
      return .changed(ids: (Self.ids(in: state["items"]) ?? []) + users)
    }
    return orders + [updates]
  }
}

extension JSON {
  private static let streamedSizeLimit = 10_000

  /// Applies a Firebase event to this copy of the streamed value. Returns false for one that carries no data.
  fileprivate mutating func apply(_ event: ServerEvent) throws -> Bool {
    if event.name == "cancel" || event.name == "auth_revoked" {
      throw Failure(.refused, "the server sent \(event.name)")
    }
    guard event.name == "put" || event.name == "patch" else { return false }
    guard let json = try? JSON(parsing: event.data), let path = json["path"].string else {
      throw Failure.invalidData("an event has no path")
    }
    let changes = event.name == "put" ? [Member("", json["data"])] : json["data"].members ?? []
    for change in changes {
      let steps = "\(path)/\(change.key)".parts("/").filter { !$0.isEmpty }
      guard steps.count <= 2 else {
        throw Failure.invalidData("an event's path is deeper than the data")
      }
      try set(change.value, at: steps[...])
    }
    return true
  }

  private mutating func set(_ value: JSON, at path: ArraySlice<String>) throws {
    guard let step = path.first else {
      self = value
      return
    }
    if let index = Int(step) {
      guard 0..<Self.streamedSizeLimit ~= index else {
        throw Failure.invalidData("an event's index is out of range")
      }
      var elements = array ?? []
      elements += repeatElement(.null, count: Swift.max(0, index + 1 - elements.count))
      try elements[index].set(value, at: path.dropFirst())
      self = .array(elements)
    } else if step == "items" || step == "profiles" {
      var child = self[step]
      try child.set(value, at: path.dropFirst())
      self = merging(.object([Member(step, child)]))
    }
  }
}

import SyncCore

/// What an entry is made of: an item of a list, and perhaps its details.
struct JSONItem: Sendable {
  /// Some of its members, which spares going through it for each pointer. As a struct, it would be
  /// copied for each.
  final class Values {
    private let item: JSONItem
    private let members: JSONSlice.Members

    fileprivate init(of item: JSONItem, named keys: [String]) {
      self.item = item
      members = (item.object ?? .null).members(named: keys)
    }

    /// What a pointer names; nil if that is not there, not even as `null`.
    func find(_ pointer: JSONPointer) -> JSONSlice? {
      guard let key = pointer.steps.first else { return item.own }
      if let member = members[key] {
        return pointer.steps.dropFirst().reduce(member) { $0?.child(at: $1) }
      }
      if pointer == .id, let key = item.key { return JSONSlice(.string(key)) }
      return item.own.members == nil ? pointer.find(in: item.own) : nil
    }

    /// Null, a blank string, an object and an array are no values.
    subscript(pointer: JSONPointer) -> JSON? {
      guard let value = find(pointer)?.scalar, !value.isNull else { return nil }
      return value.string?.utf8.allSatisfy(\.isBlank) == true ? nil : value
    }
  }

  /// As the list has it.
  let own: JSONSlice
  /// What its list has it under, or for a bare string or number under `each`, that.
  private(set) var key: String?
  /// Its members and those of its details. What no column takes becomes the entry's `details`.
  private(set) var object: JSONSlice?
  private let base: LinkBase
  private var details: (object: JSONSlice, base: LinkBase)?

  init(_ json: JSONSlice, base: LinkBase) {
    own = json
    object = json.members == nil ? nil : json
    self.base = base
  }

  init(_ json: JSONSlice, key: String, base: LinkBase) {
    self.init(json, base: base)
    guard !json.isNull else { return }
    self.key = key.trimmed.nonEmpty
    object = json.asObject
  }

  /// Whether it is only an id, which says nothing of whether its details have changed.
  var isBare: Bool { own.scalar.scalarText != nil }

  /// The same, for a list whose items have details.
  var takingBareValueAsKey: JSONItem {
    var item = self
    item.key = key ?? own.scalar.scalarText?.trimmed.nonEmpty
    return item
  }

  func adding(details reply: JSONSlice, base: LinkBase) -> JSONItem {
    var item = self
    let added = reply.asObject
    item.object = object?.merging(added) ?? added
    item.details = (added, base)
    return item
  }

  func values(named keys: [String]) -> Values { Values(of: self, named: keys) }

  /// A relative link counts from the document that has it.
  func link(_ reference: String, at pointer: JSONPointer?) -> String? {
    guard let details, let key = pointer?.steps.first, details.object.child(at: key) != nil else {
      return base.link(reference)
    }
    return details.base.link(reference)
  }
}

extension JSONSlice {
  /// Anything else is put under the key `value`.
  fileprivate var asObject: JSONSlice { members == nil ? wrapped(as: "value") : self }
}

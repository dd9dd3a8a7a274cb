import SyncCore
import SyncHTTP

/// How an API leads from one page to the next. Each way comes down to a cursor: a text that is
/// made of one page, and of which the request for the next can be made, now or in a later run.
enum JSONPaging: Sendable {
  /// Where a request takes a value.
  enum Slot: Sendable {
    case parameter(String)
    case body(JSONPointer)
  }

  /// What there is to go by.
  struct Page {
    let reply: Reply
    let json: JSONSlice
    /// The one that has led to it.
    let cursor: String?
    let count: Int
    let lastID: String?
  }

  case none
  case linkHeader
  /// The reply holds the next page's URL here.
  case link(JSONPointer)
  /// The reply holds a value here that only its server understands.
  case token(JSONPointer, Slot)
  /// The same, in a header.
  case headerToken(name: String, Slot)
  case lastID(parameter: String)
  case pageNumber(Slot)
  case offset(Slot)

  private static let longestToken = 16384
  /// A cursor may be set on the last page too. Beside it, one of these is then false.
  private static let flagsForMore = [
    "hasNextPage", "has_next_page", "hasNext", "has_next", "hasMore", "has_more",
  ]

  /// As opposed to a next page that is only worked out from this one.
  var isNamedByOrigin: Bool {
    switch self {
    case .linkHeader, .link, .token, .headerToken: true
    case .none, .lastID, .pageNumber, .offset: false
    }
  }

  /// Whether only asking tells if there is another page, so that a 404 is a plain no.
  var isCounted: Bool {
    switch self {
    case .pageNumber, .offset: true
    case .none, .linkHeader, .link, .token, .headerToken, .lastID: false
    }
  }

  /// The one that it reads.
  var header: String? {
    switch self {
    case .linkHeader: Fetch.PagingHeader.link
    case .headerToken(let name, _): name
    case .none, .link, .token, .lastID, .pageNumber, .offset: nil
    }
  }

  /// Nil at the end. It is stored, so the secrets that a reply repeats are masked in it.
  func cursor(after page: Page, of endpoint: JSONEndpoint) throws -> String? {
    switch self {
    case .none:
      return nil
    case .linkHeader:
      let next = page.reply.nextPage.flatMap(page.reply.url.resolving)
      return next.flatMap { endpoint.links.cursor(for: $0, after: page.reply.url) }
    case .link(let pointer):
      guard let link = Self.valueUnlessEnd(at: pointer, in: page.json) else { return nil }
      guard let next = link.scalar.string.flatMap(page.reply.url.resolving) else {
        throw Failure.invalidData("\(pointer.text) holds no http or https URL (next)")
      }
      return endpoint.links.cursor(for: next, after: page.reply.url)
    case .token(let pointer, let slot):
      guard let token = Self.valueUnlessEnd(at: pointer, in: page.json) else { return nil }
      try Self.check(token, at: pointer, for: slot)
      return Secrets.mask(try token.text(), of: endpoint.secrets)
    case .headerToken(let name, _):
      guard let token = page.reply.nextPage else { return nil }
      try Self.check(size: token.utf8.count, ofCursor: "in the header \(name)")
      return Secrets.mask(token.json.text, of: endpoint.secrets)
    case .lastID:
      return page.lastID
    case .pageNumber(let slot):
      return Self.count(on: 1, from: page.cursor ?? endpoint.firstValue(in: slot) ?? "1")
    case .offset(let slot):
      return Self.count(on: page.count, from: page.cursor ?? endpoint.firstValue(in: slot) ?? "0")
    }
  }

  /// A last page may well lack the pointer, so it counts only if something like it is there.
  func warning(aboutFirstPage json: JSONSlice) -> Batch.Warning? {
    let key: String
    let pointer: JSONPointer
    switch self {
    case .link(let link):
      key = "next"
      pointer = link
    case .token(let token, _):
      key = "next_cursor"
      pointer = token
    case .none, .linkHeader, .headerToken, .lastID, .pageNumber, .offset:
      return nil
    }
    guard pointer.find(in: json) == nil, let meant = pointer.correction(in: json) else {
      return nil
    }
    return Batch.Warning(
      subject: "\(key): \(pointer.place)", problem: "matches nothing; did you mean \(meant.place)?")
  }

  /// For a later page.
  func fetch(at cursor: String, of endpoint: JSONEndpoint) throws -> Fetch {
    switch self {
    case .none, .linkHeader, .link:
      return try endpoint.fetch(atLink: cursor)
    case .token(_, let slot), .headerToken(_, let slot):
      let token = try JSON(parsing: Array(Secrets.unmask(cursor, of: endpoint.secrets).utf8))
      return endpoint.fetch(with: token, in: slot)
    case .lastID(let parameter):
      return endpoint.fetch(with: .string(cursor), in: .parameter(parameter))
    case .pageNumber(let slot), .offset(let slot):
      return endpoint.fetch(with: Int(cursor).json, in: slot)
    }
  }

  private static func valueUnlessEnd(at pointer: JSONPointer, in json: JSONSlice) -> JSONSlice? {
    let value = pointer.value(in: json)
    let isEnd = value.isNull || value.scalar.bool == false || value.scalar.string?.trimmed == ""
    return isEnd || deniesMore(beside: pointer, in: json) ? nil : value
  }

  private static func deniesMore(beside cursor: JSONPointer, in json: JSONSlice) -> Bool {
    // By this one, GraphQL pages backwards.
    let goesBack = ["startCursor", "start_cursor"].contains(cursor.steps.last)
    let names = goesBack ? ["hasPreviousPage", "has_previous_page"] : flagsForMore
    let holder = JSONPointer(steps: cursor.steps.dropLast()).value(in: json)
    return holder.members(named: names).values.contains { $0.scalar.bool == false }
  }

  /// A body can take an array or an object too, as some databases' cursors are.
  private static func check(_ token: JSONSlice, at pointer: JSONPointer, for slot: Slot) throws {
    try check(size: token.size, ofCursor: "at \(pointer.place)")
    if case .body = slot, token.isContainer { return }
    guard token.scalar.scalarText != nil else {
      throw Failure.invalidData("\(pointer.place) is \(token.summary), not a cursor (next_cursor)")
    }
  }

  private static func check(size: Int, ofCursor place: String) throws {
    guard size > longestToken else { return }
    let limit = ByteCount.brief(longestToken)
    throw Failure.invalidData("the cursor \(place) is over the limit of \(limit)")
  }

  private static func count(on step: Int, from text: String) -> String? {
    guard let sum = Int(text)?.addingReportingOverflow(step), !sum.overflow else { return nil }
    return String(sum.partialValue)
  }
}

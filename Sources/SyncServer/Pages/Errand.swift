import FoundationEssentials
import SyncCache
import SyncCore
import SyncPresent

/// A request that a page's button has left for the worker.
///
/// The server keeps nothing of it. The POST leads back to the page, with the request's ticket in
/// the address, and each time that this is loaded it says how far the request has come.
struct Errand {
  enum Task: String {
    case refresh, more, fetch

    var parameters: Links.Parameters { [("do", rawValue)] }
  }

  /// How long a page keeps looking for the answer.
  private static let patience = Duration.seconds(30)
  /// The worker deletes its answers not long after this, and the request would seem to wait still.
  private static let lifetime = Duration.minutes(5)

  private let ticket: String
  private let askedAt: Date

  /// Nil if the address tells of none.
  init?(_ request: Request) throws {
    guard let ticket = request.parameter("ticket"), let time = try request.count("asked", least: 0)
    else { return nil }
    self.ticket = ticket
    askedAt = Date(unixSeconds: time)
  }

  static func start(_ request: Request, at page: Route.WebPage, in context: PageContext) throws
    -> Reply
  {
    func queue(_ errand: WorkerRequest) throws -> Links.Parameters {
      try context.lookup.requireSubject(of: errand)
      let ticket = try context.cache.submitForTicket(errand)
      return [("ticket", ticket), ("asked", String(context.time.now.unixSeconds))]
    }
    switch (page, Task(rawValue: try request.required("do"))) {
    case (.list, let task?) where task != .fetch:
      let name = try request.required("name")
      let limit = try request.count("limit", least: 1)
      let receipt = try queue(task == .more ? .more(name) : .refresh(name))
      let shown: Links.Parameters = [("shown", request.parameter("shown"))]
      return Reply(redirectTo: context.links.list(name, limit: limit, adding: shown + receipt))
    case (.entry, .fetch):
      let key = EntryKey(source: try request.required("source"), id: try request.required("id"))
      let receipt = try queue(.entry(source: key.source, id: key.id))
      return Reply(redirectTo: context.links.entry(key, adding: receipt))
    default:
      throw Refusal(.badRequest, "this page cannot do that")
    }
  }

  /// Read this before the page's content: the answer is committed after the data.
  func notice(in context: PageContext) throws -> JSON? {
    let age = context.time.now.since(askedAt)
    guard age < Self.lifetime else { return nil }
    if let answer = try context.cache.answer(to: ticket) {
      guard let error = answer.error else { return Self.notice("done", "Up to date.") }
      return Self.notice("failed", "The worker could not do that: \(error)")
    }
    guard context.cache.workerState == .daemon else {
      let message = """
        No daemon is running, so this waits for the worker's next run. Run `syncworker once` now, \
        or start `syncworker run` to have requests answered at once.
        """
      return Self.notice("queued", message)
    }
    return age < Self.patience
      ? Self.notice("pending", "Asking the worker…")
      : Self.notice("queued", "The worker is still at it. Reload this page in a while.")
  }

  private static func notice(_ state: String, _ message: String) -> JSON {
    ["state": state, "isPending": state == "pending", "message": Phrase.parts(of: message)]
  }
}

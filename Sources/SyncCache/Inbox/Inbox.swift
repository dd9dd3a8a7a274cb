import Glibc
import SyncCore

/// The folder in which readers leave small files for the worker. Its mode, 1733, lets anyone add a file, but not
/// list the folder or remove another's.
///
/// A file takes one of a fixed set of names. That caps the backlog while no worker runs, and since a request's name
/// follows from its content, a repeated request finds the earlier one and joins it.
package struct Inbox: Sendable {
  package static let slotCount = 1024
  private static let attempts = 16

  package let folder: String

  package init(_ layout: CacheLayout) { folder = layout.inbox }

  /// Queues a request, and returns the ticket under which the answer will be filed.
  @discardableResult
  package func submit(_ request: WorkerRequest, ticket: String = randomToken()) throws -> String {
    var queued = ticket
    try place(.request(request, ticket: ticket), in: slots(for: request)) { occupant in
      // The worker removes a file before it starts on it, so an answer to this one is fresh enough for us too.
      guard case .request(request, let earlier) = Self.read(occupant)?.message else { return false }
      queued = earlier
      return true
    }
    return queued
  }

  /// Takes back a request that the worker has not seen yet.
  func withdraw(_ request: WorkerRequest) {
    for slot in slots(for: request) {
      if case .request(request, _) = Self.read(slot)?.message { unlink(slot) }
    }
  }

  package func submit(_ report: ReadReport) throws {
    let slots = (0..<Self.attempts).map { _ in
      "\(folder)/reads-\(Int.random(in: 0..<Self.slotCount))"
    }
    try place(.reads(report), in: slots) { _ in false }
  }

  /// Reads a small regular file. A link, a pipe or a device that someone has planted is never followed or waited for.
  package static func read(_ path: String) -> (message: InboxMessage, owner: uid_t)? {
    guard let file = File(path, O_RDONLY | O_NOFOLLOW | O_NONBLOCK), case let status = file.status,
      status.st_mode & S_IFMT == S_IFREG, status.st_size <= InboxMessage.sizeLimit
    else { return nil }
    return file.contents(limit: InboxMessage.sizeLimit).flatMap(InboxMessage.init).map {
      ($0, status.st_uid)
    }
  }

  private func slots(for request: WorkerRequest) -> [String] {
    let first =
      Checksum("\(request.kind.rawValue) \(request.name) \(request.id)").value
      & (Self.slotCount - 1)
    return (0..<Self.attempts).map { "\(folder)/request-\((first + $0) % Self.slotCount)" }
  }

  /// Writes a hidden draft and links it into the first free slot, so that the worker never sees half a file.
  private func place(_ message: InboxMessage, in slots: [String], joins: (String) -> Bool) throws {
    func failure() -> CacheError {
      CacheError(.notQueued, Failure.system(.cache, "write to \(folder)").description)
    }
    let bytes = message.bytes
    guard bytes.count <= InboxMessage.sizeLimit else {
      throw CacheError(.notQueued, "the request is too long")
    }
    let draft = "\(folder)/.\(randomToken())"
    guard let file = File(draft, O_WRONLY | O_CREAT | O_EXCL) else { throw failure() }
    defer { withExtendedLifetime(file) { _ = unlink(draft) } }
    guard fchmod(file.descriptor, 0o644) == 0, File.write(bytes, to: file.descriptor) else {
      throw failure()
    }
    for slot in slots {
      if link(draft, slot) == 0 { return }
      guard errno == EEXIST else { throw failure() }
      if joins(slot) { return }
    }
    throw CacheError(.notQueued, "the inbox \(folder) is full; is the worker running?")
  }
}

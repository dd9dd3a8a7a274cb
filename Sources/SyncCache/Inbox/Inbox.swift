import Glibc
import SyncCore

/// The folder in which readers leave small files for the worker. Its mode lets anyone add a file,
/// but not list the folder or remove another's.
///
/// A file takes one of a fixed set of names, the slots. That caps the backlog while no worker
/// runs, and since a request's slot follows from its content, a repeated request finds the earlier
/// one and joins it.
package struct Inbox: Sendable {
  /// The content of a slot.
  package struct Letter: Sendable {
    package let message: InboxMessage
    package let owner: uid_t
    package let writtenAt: ModificationTime
  }

  package static let slotCount = 1024
  package static let folderMode: mode_t = 0o1733
  private static let requestPrefix = "request-"
  private static let reportPrefix = "reads-"
  private static let slotsTried = 16

  package let folder: String

  package init(_ layout: CacheLayout) {
    folder = layout.inbox
  }

  /// Queues a request, and returns the ticket under which the answer will be filed.
  @discardableResult
  package func submit(_ request: WorkerRequest, ticket: String = randomToken()) throws -> String {
    try withDraft(of: .request(request, ticket: ticket)) { draft in
      for slot in slots(for: request) {
        if try link(draft, into: slot) { return ticket }
        // The worker removes a file before it starts on it, so that answer is fresh enough for us.
        if let earlier = Self.ticket(of: request, in: slot) { return earlier }
      }
      throw overflow
    }
  }

  package func submit(_ report: ReadReport) throws {
    try withDraft(of: .reads(report)) { draft in
      for _ in 0..<Self.slotsTried {
        let slot = "\(folder)/\(Self.reportPrefix)\(Int.random(in: 0..<Self.slotCount))"
        if try link(draft, into: slot) { return }
      }
      throw overflow
    }
  }

  /// Takes back a request that the worker has not seen yet.
  func withdraw(_ request: WorkerRequest) {
    for slot in slots(for: request) where Self.ticket(of: request, in: slot) != nil {
      unlink(slot)
    }
  }

  package static func isSlot(name: String) -> Bool {
    guard let digits = name.after(prefix: requestPrefix) ?? name.after(prefix: reportPrefix),
      let slot = Int(digits)
    else { return false }
    return (0..<slotCount).contains(slot) && String(slot) == digits
  }

  /// Reads a small regular file. A link, a pipe or a device that someone has planted is never
  /// followed or waited for.
  package static func read(_ path: String) -> Letter? {
    guard let file = File(path, O_RDONLY | O_NOFOLLOW | O_NONBLOCK) else { return nil }
    let status = file.status
    guard status.isRegularFile, status.st_size <= InboxMessage.sizeLimit,
      let bytes = file.contents(limit: InboxMessage.sizeLimit),
      let message = InboxMessage(bytes: bytes)
    else { return nil }
    return Letter(message: message, owner: status.st_uid, writtenAt: status.modificationTime)
  }

  private static func ticket(of request: WorkerRequest, in slot: String) -> String? {
    guard case .request(request, let ticket) = read(slot)?.message else { return nil }
    return ticket
  }

  private func slots(for request: WorkerRequest) -> [String] {
    let checksum = Checksum("\(request.kind.rawValue) \(request.name) \(request.id)")
    let first = checksum.value & (Self.slotCount - 1)
    return (first..<first + Self.slotsTried).map { slot in
      "\(folder)/\(Self.requestPrefix)\(slot % Self.slotCount)"
    }
  }

  /// A message is written under a hidden name first, so that the worker never sees half of it.
  private func withDraft<Value>(
    of message: InboxMessage, _ body: (String) throws -> Value
  ) throws -> Value {
    let bytes = message.bytes
    guard bytes.count <= InboxMessage.sizeLimit else {
      throw CacheError(.notQueued, "the request is too long")
    }
    let draft = "\(folder)/.\(randomToken())"
    guard let file = File(draft, O_WRONLY | O_CREAT | O_EXCL) else { throw systemError }
    defer { withExtendedLifetime(file) { _ = unlink(draft) } }
    guard fchmod(file.descriptor, 0o644) == 0, File.write(bytes, to: file.descriptor) else {
      throw systemError
    }
    return try body(draft)
  }

  /// Returns false if the slot is taken.
  private func link(_ draft: String, into slot: String) throws -> Bool {
    if Glibc.link(draft, slot) == 0 { return true }
    guard errno == EEXIST else { throw systemError }
    return false
  }

  private var systemError: CacheError {
    CacheError(.notQueued, Failure.system(.cache, "write to \(folder)").description)
  }

  private var overflow: CacheError {
    CacheError(.notQueued, "the inbox \(folder) is full; is the worker running?")
  }
}

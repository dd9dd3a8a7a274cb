import Glibc
import SyncCache
import SyncCore

/// All that was in the inbox. Any user can write there, so only small files with the expected names are even read.
struct InboxDrain {
  struct Request: Sendable {
    let request: WorkerRequest
    let ticket: String
    fileprivate let owner: uid_t
    fileprivate let writtenAt: Double

    /// Whoever could run the worker in person is not limited in `syncworker once`.
    var isTrusted: Bool { request.kind == .once && (owner == 0 || owner == geteuid()) }
  }

  /// The most files that one drain looks at, so that a flood cannot keep the worker from its lists.
  private static let fileLimit = 50_000

  /// In the order in which they were made.
  private(set) var requests: [Request] = []
  private(set) var reads: [ReadReport] = []
  private(set) var junkCount = 0

  init(folder: String) {
    guard let directory = opendir(folder) else { return }
    defer { closedir(directory) }
    for _ in 0..<Self.fileLimit {
      guard let entry = readdir(directory), let offset = MemoryLayout<dirent>.offset(of: \.d_name)
      else { break }
      let bytes = (UnsafeRawPointer(entry) + offset).assumingMemoryBound(to: CChar.self)
      let name = String(cString: bytes)
      var status = stat()
      guard name != ".", name != "..",
        fstatat(dirfd(directory), bytes, &status, AT_SYMLINK_NOFOLLOW) == 0
      else {
        continue
      }
      // A hidden file is a reader's draft, unless it has been abandoned.
      if name.hasPrefix("."), time(nil) - 60...time(nil) + 60 ~= status.st_ctim.tv_sec { continue }
      let content = Self.isSlot(name) ? Inbox.read("\(folder)/\(name)") : nil
      guard
        unlinkat(dirfd(directory), bytes, 0) == 0
          || unlinkat(dirfd(directory), bytes, AT_REMOVEDIR) == 0
      else {
        // A folder with something in it is not ours to empty, but must not block a request's name.
        if Self.isSlot(name), rename("\(folder)/\(name)", "\(folder)/junk-\(randomToken())") == 0 {
          junkCount += 1
        }
        continue
      }
      switch content {
      case (.request(let request, let ticket), let owner)?:
        let time = Double(status.st_mtim.tv_sec) + Double(status.st_mtim.tv_nsec) / 1e9
        requests.append(Request(request: request, ticket: ticket, owner: owner, writtenAt: time))
      case (.reads(let report), _)?: reads.append(report)
      case nil: junkCount += 1
      }
    }
    requests.sort { $0.writtenAt < $1.writtenAt }
  }

  private static func isSlot(_ name: String) -> Bool {
    guard let digits = name.after(prefix: "request-") ?? name.after(prefix: "reads-"),
      let slot = Int(digits)
    else {
      return false
    }
    return 0..<Inbox.slotCount ~= slot && String(slot) == digits
  }
}

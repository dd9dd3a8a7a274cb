import Glibc
import SyncCache
import SyncCore

/// All that was in the inbox. Any user can write there, so only small files with the expected
/// names are even read.
struct InboxDrain {
  struct Request: Sendable {
    let request: WorkerRequest
    let ticket: String
    fileprivate let letter: Inbox.Letter

    /// Whoever could run the worker in person is not limited in `syncworker once`.
    var isTrusted: Bool {
      request.kind == .once && (letter.owner == 0 || letter.owner == geteuid())
    }
  }

  /// The most files that one drain looks at, so that a flood cannot keep the worker from its lists.
  private static let fileLimit = 50_000
  /// A reader's draft that is older than this many seconds has been abandoned.
  private static let draftLifetime = 60

  /// In the order in which they were made.
  private(set) var requests: [Request] = []
  private(set) var reads: [ReadReport] = []
  private(set) var junkCount = 0

  init(folder: String) {
    for name in Self.names(in: folder) {
      take(name, in: folder)
    }
    requests.sort { $0.letter.writtenAt < $1.letter.writtenAt }
  }

  private mutating func take(_ name: String, in folder: String) {
    let path = Path.join(folder, name)
    var status = stat()
    guard lstat(path, &status) == 0 else { return }
    let now = time(nil)
    let recently = (now - Self.draftLifetime)...(now + Self.draftLifetime)
    let isDraft = name.hasPrefix(".") && recently.contains(status.st_ctim.tv_sec)
    if isDraft { return }

    let isSlot = Inbox.isSlot(name: name)
    let letter = isSlot ? Inbox.read(path) : nil
    guard remove(path) == 0 else {
      // A folder with something in it is not ours to empty, but must not block a request's name.
      if isSlot, rename(path, Path.join(folder, "junk-\(randomToken())")) == 0 { junkCount += 1 }
      return
    }
    guard let letter else {
      junkCount += 1
      return
    }
    switch letter.message {
    case .request(let request, let ticket):
      requests.append(Request(request: request, ticket: ticket, letter: letter))
    case .reads(let report):
      reads.append(report)
    }
  }

  /// `FileManager` would read a flooded folder to its end.
  private static func names(in folder: String) -> [String] {
    guard let nameOffset = MemoryLayout<dirent>.offset(of: \.d_name),
      let directory = opendir(folder)
    else { return [] }
    defer { closedir(directory) }
    var names: [String] = []
    while names.count < fileLimit, let entry = readdir(directory) {
      let start = (UnsafeRawPointer(entry) + nameOffset).assumingMemoryBound(to: CChar.self)
      let name = String(cString: start)
      if name != ".", name != ".." { names.append(name) }
    }
    return names
  }
}

import Glibc
import SyncCache
import SyncCore

/// The file of `syncquery new`: a line for each list, with its cursor and then its name.
///
/// It is replaced by renaming a draft. The draft is also the lock, so that two commands with one
/// file take turns, and it shows before anything is printed whether the file can be written.
struct CursorFile {
  private let name: String
  private let path: String
  private let draftPath: String

  /// `name` is as the user gave it.
  init(_ name: String, environment: Environment) {
    self.name = name
    path = Path.target(environment.resolve(name))
    draftPath = path + ".syncquery-new"
  }

  /// This takes no turn, and touches no file. `end` is any cursor that the list gives out now.
  func peek(_ list: String, end: ArrivalCursor) throws -> ArrivalCursor? {
    Self.cursor(of: list, end: end, among: try read(for: list))
  }

  /// Hands `body` a list's cursor, and saves the one that it returns. If it throws, the file stays
  /// as it is.
  func advance(
    _ list: String, end: ArrivalCursor, _ body: (ArrivalCursor?) throws -> ArrivalCursor?
  ) throws {
    let draft = try lockDraft()
    var isRenamed = false
    defer { withExtendedLifetime(draft) { if !isRenamed { unlink(draftPath) } } }
    var cursors = try read(for: list)
    guard let next = try body(Self.cursor(of: list, end: end, among: cursors)),
      next != cursors[list]
    else { return }
    cursors = cursors.filter { !$0.value.isOfSameList(as: next) }
    // A list that has had this name finds its cursor by that itself, and needs only a free line.
    if let displaced = cursors[list], displaced.isOfSameCache(as: next) {
      cursors["\(list):\(Checksum(displaced.description).hex)"] = displaced
    }
    cursors[list] = next
    try write(cursors, to: draft)
    isRenamed = true
  }

  /// A list that has been renamed has its cursor under the old name.
  private static func cursor(
    of list: String, end: ArrivalCursor, among cursors: [String: ArrivalCursor]
  ) -> ArrivalCursor? {
    if let named = cursors[list], named.isOfSameList(as: end) { return named }
    return cursors.values.first { $0.isOfSameList(as: end) } ?? cursors[list]
  }

  /// Whoever had the lock before has renamed or deleted that file, and so a new one is made.
  private func lockDraft() throws -> File {
    while true {
      guard let draft = File(draftPath, O_WRONLY | O_CREAT | O_NOFOLLOW),
        flock(draft.descriptor, LOCK_EX) == 0
      else { throw Failure.system(.usage, "write a cursor to \(name)") }
      if Path.identity(draftPath) == Path.Identity(draft.status) { return draft }
    }
  }

  /// A cursor with no name is taken for that of `list`.
  private func read(for list: String) throws -> [String: ArrivalCursor] {
    guard let status = Path.status(path) else { return [:] }
    guard status.isRegularFile else {
      throw Failure(.usage, "\(name) is not a regular file, so it cannot hold a cursor")
    }
    guard access(path, R_OK) == 0 else { throw Failure.system(.usage, "read \(name)") }
    let refusal = Failure(
      .usage, "\(name) is not a cursor file, and was left untouched; name another file")
    guard let text = try? File.readText(userFile: path) else { throw refusal }
    var cursors: [String: ArrivalCursor] = [:]
    for line in text.parts("\n").compactMap(\.trimmed.nonEmpty) {
      let (word, listName) = line.cut(at: " ")
      guard let cursor = ArrivalCursor(word) else { throw refusal }
      cursors[listName ?? list] = cursor
    }
    return cursors
  }

  /// An earlier file's permissions stay.
  private func write(_ cursors: [String: ArrivalCursor], to draft: File) throws {
    let lines = cursors.sorted { $0.key < $1.key }.map { "\($0.value) \($0.key)\n" }
    if let earlier = Path.status(path) { fchmod(draft.descriptor, earlier.st_mode & 0o777) }
    guard ftruncate(draft.descriptor, 0) == 0,
      File.write(Array(lines.joined().utf8), to: draft.descriptor),
      fsync(draft.descriptor) == 0,
      rename(draftPath, path) == 0
    else { throw Failure.system(.refused, "write the cursor to \(name)") }
  }
}

import FoundationEssentials
import Glibc
import SyncCore

/// The tokens of one grant, for their user's eyes alone. It is used only under its lock.
///
/// A new version is written to a draft, which is then renamed. A draft that is whole counts, so a
/// token is safe from a kill once a single write has returned.
struct TokenFile: Sendable {
  struct Content: Sendable {
    /// Nil until the server has replaced the one in the config.
    var refreshToken: String?
    /// By the names of their logins.
    var accessTokens: [String: AccessToken] = [:]
  }

  private static let sizeLimit = 16_000_000
  private static let reservedSize = 65536

  let folder: String
  let name: String

  var path: String { Path.join(folder, "token-\(name).json") }
  private var draftPath: String { path + ".new" }

  func makeLock() throws(Failure) -> FileLock {
    try Path.createFolder(folder, mode: 0o700)
    return FileLock(path: path + ".lock", mode: 0o600)
  }

  func read() throws(Failure) -> Content {
    if let draft = try Self.content(at: draftPath) {
      try putDraftInPlace()
      return draft
    }
    return try Self.content(at: path) ?? Content()
  }

  /// Comes before a refresh token is spent, and makes sure that there is room for the next.
  func makeDraft() throws(Failure) -> File {
    unlink(draftPath)
    guard let draft = File(draftPath, O_WRONLY | O_CREAT | O_EXCL, mode: 0o600) else {
      throw .system(.refused, "create \(draftPath)")
    }
    Path.handToFolderOwner(draftPath)
    errno = posix_fallocate(draft.descriptor, 0, Self.reservedSize)
    guard errno == 0 else { throw .system(.refused, "make room for \(draftPath)") }
    return draft
  }

  func write(_ content: Content, to draft: File) throws(Failure) {
    let bytes = content.json.bytes + "\n".utf8
    guard File.write(bytes, to: draft.descriptor), ftruncate(draft.descriptor, bytes.count) == 0
    else { throw .system(.refused, "write \(draftPath)") }
  }

  /// Blocks until it is on the disk.
  func putDraftInPlace() throws(Failure) {
    func flush(_ path: String) -> Bool {
      File(path, O_RDONLY).map { file in withExtendedLifetime(file) { fsync(file.descriptor) } }
        == 0
    }
    guard flush(draftPath), rename(draftPath, path) == 0, flush(folder) else {
      throw .system(.refused, "save \(path)")
    }
  }

  /// Nil if it is missing, or was never written to its end.
  private static func content(at path: String) throws(Failure) -> Content? {
    guard let bytes = File(path, O_RDONLY | O_NOFOLLOW)?.contents(limit: sizeLimit) else {
      if errno == ENOENT { return nil }
      throw .system(.refused, "read \(path)")
    }
    return (try? JSON(parsing: Array(bytes.prefix { $0 != 0 }))).map(Content.init)
  }
}

extension TokenFile.Content {
  fileprivate init(_ json: JSON) {
    refreshToken = json["refresh_token"].string
    for member in json["access_tokens"].members ?? [] {
      let renewAt = member.value["renew_at"].int.map(Date.init(unixSeconds:))
      accessTokens[member.key] = AccessToken(member.value["token"].string, renewAt: renewAt)
    }
  }

  fileprivate var json: JSON {
    let tokens = accessTokens.map { JSON.Member($0, ["token": $1.text, "renew_at": $1.renewAt]) }
    return ["refresh_token": refreshToken, "access_tokens": JSON.object(tokens)]
  }
}

import FoundationEssentials
import Glibc

/// File paths, and what the file system says of them.
///
/// Paths stay strings, because `URL` would expand a leading `~` that is part of a name.
package enum Path {
  /// Tells a file from another that later took its name.
  package struct Identity: Equatable, Sendable {
    private let device: UInt
    package let inode: UInt

    package init(_ status: stat) {
      device = status.st_dev
      inode = status.st_ino
    }
  }

  /// The root, if the working folder has been deleted.
  package static var current: String { FileManager.default.currentDirectoryPath.nonEmpty ?? "/" }

  package static func join(_ folder: String, _ name: String) -> String {
    folder.hasSuffix("/") ? folder + name : "\(folder)/\(name)"
  }

  package static func folder(of path: String) -> String {
    guard let lastSlash = path.utf8.lastIndex(of: UInt8(ascii: "/")) else { return "." }
    return String(utf8: path.utf8[..<lastSlash]).nonEmpty ?? "/"
  }

  /// A folder and those above it, nearest first.
  package static func upwards(from start: String) -> [String] {
    var folders = [start]
    var highest = start
    while highest != "/", highest != "." {
      highest = folder(of: highest)
      folders.append(highest)
    }
    return folders
  }

  /// The absolute path without symbolic links, if the file exists. Foundation's
  /// `resolvingSymlinksInPath` does not tell when it has failed.
  package static func real(_ path: String) -> String? {
    guard let resolved = realpath(path, nil) else { return nil }
    defer { free(resolved) }
    return String(cString: resolved)
  }

  /// Where a path leads, also if it is a symbolic link to a file that does not exist yet.
  package static func target(_ path: String) -> String {
    if let real = real(path) { return real }
    // A failure means that there is no link to follow.
    guard let link = try? FileManager.default.destinationOfSymbolicLink(atPath: path) else {
      return path
    }
    return link.hasPrefix("/") ? link : join(folder(of: path), link)
  }

  /// Returns nil, with `errno` set, if it cannot. Unlike `FileManager`, this is cheap enough for
  /// every read of the cache.
  package static func status(_ path: String) -> stat? {
    var status = stat()
    guard stat(path, &status) == 0 else { return nil }
    return status
  }

  package static func exists(_ path: String) -> Bool { status(path) != nil }
  package static func identity(_ path: String) -> Identity? { status(path).map(Identity.init) }

  /// The room on a file system that any user may take; zero if that cannot be told.
  package static func freeBytes(at path: String) -> Int {
    var disk = statvfs()
    guard statvfs(path, &disk) == 0 else { return 0 }
    return Int(clamping: min(Double(disk.f_bavail) * Double(disk.f_frsize), 1e18))
  }

  package static func size(_ path: String) -> Int { status(path)?.st_size ?? 0 }

  /// Creates a folder and its parents, as far as they are missing. `FileManager` would set the
  /// mode without regard to the umask.
  package static func createFolder(_ path: String, mode: mode_t) throws(Failure) {
    guard !exists(path) else { return }
    let parent = folder(of: path)
    if parent != path {
      try createFolder(parent, mode: mode)
    }
    guard mkdir(path, mode) == 0 || errno == EEXIST else {
      throw .system(.cache, "create the folder \(path)")
    }
  }

  /// Gives what root has created to the owner of its folder, so that one `sudo` does not lock the
  /// service out. A symbolic link is never followed.
  package static func handToFolderOwner(_ path: String) {
    let root: uid_t = 0
    guard geteuid() == root else { return }
    guard let parent = status(folder(of: path)), parent.st_uid != root else { return }
    lchown(path, parent.st_uid, parent.st_gid)
  }
}

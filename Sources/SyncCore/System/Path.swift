import Glibc

/// File paths, and what the file system says of them.
package enum Path {
  /// Tells a file from another that later took its name.
  package struct Identity: Equatable, Sendable {
    private let device: UInt
    package let inode: UInt

    package init(_ status: stat) { (device, inode) = (status.st_dev, status.st_ino) }
  }

  package static var current: String { real(".") ?? "/" }

  package static func join(_ folder: String, _ name: String) -> String {
    folder.hasSuffix("/") ? folder + name : "\(folder)/\(name)"
  }

  package static func folder(of path: String) -> String {
    guard let slash = path.utf8.lastIndex(of: UInt8(ascii: "/")) else { return "." }
    return String(utf8: path.utf8[..<slash]).nonEmpty ?? "/"
  }

  /// A folder and those above it, nearest first.
  package static func upwards(from start: String) -> [String] {
    Array(sequence(first: start) { $0 == "/" || $0 == "." ? nil : folder(of: $0) })
  }

  /// The absolute path without symbolic links, if the file exists.
  package static func real(_ path: String) -> String? {
    guard let resolved = realpath(path, nil) else { return nil }
    defer { free(resolved) }
    return String(cString: resolved)
  }

  /// Where a path leads, also if it is a symbolic link to a file that does not exist yet.
  package static func target(_ path: String) -> String {
    if let real = real(path) { return real }
    var bytes = [UInt8](repeating: 0, count: Int(PATH_MAX))
    let count = readlink(path, &bytes, bytes.count)
    guard count > 0, case let link = String(utf8: bytes.prefix(count)) else { return path }
    return link.hasPrefix("/") ? link : join(folder(of: path), link)
  }

  package static func status(_ path: String) -> stat? {
    var status = stat()
    return stat(path, &status) == 0 ? status : nil
  }

  package static func exists(_ path: String) -> Bool { status(path) != nil }
  package static func identity(_ path: String) -> Identity? { status(path).map(Identity.init) }
  package static func size(_ path: String) -> Int { status(path)?.st_size ?? 0 }

  /// Creates a folder and its parents, as far as they are missing.
  package static func createFolder(_ path: String, mode: mode_t) throws(Failure) {
    guard !exists(path) else { return }
    if folder(of: path) != path { try createFolder(folder(of: path), mode: mode) }
    guard mkdir(path, mode) == 0 || errno == EEXIST else {
      throw .system(.cache, "create the folder \(path)")
    }
  }

  /// Gives what root has created to the owner of its folder, so that one `sudo` does not lock the service out.
  package static func handToFolderOwner(_ path: String) {
    guard geteuid() == 0, let owner = status(folder(of: path)), owner.st_uid != 0 else { return }
    lchown(path, owner.st_uid, owner.st_gid)
  }
}

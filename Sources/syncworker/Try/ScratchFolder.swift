import Dispatch
import FoundationEssentials
import Glibc
import SyncCore
import SyncEngine

/// A new folder for this user alone. It may come to hold private data, so it is removed also when
/// a signal ends the process.
struct ScratchFolder {
  let path: String
  private let signals: [any DispatchSourceSignal]

  init(in parent: String) throws {
    var template = Array(Path.join(parent, "syncworker-XXXXXX").utf8CString)
    guard
      let path = template.withUnsafeMutableBufferPointer({ buffer in
        buffer.baseAddress.flatMap(mkdtemp).map { String(cString: $0) }
      })
    else { throw Failure.system(.cache, "create a temporary folder in \(parent)") }
    self.path = path
    signals = Stopping.watchSignals { Self.remove(path) }
  }

  func remove() {
    Self.remove(path)
    for source in signals {
      source.cancel()
      signal(Int32(source.handle), SIG_DFL)
    }
  }

  private static func remove(_ path: String) {
    // What cannot be removed is left to the system's own cleaning.
    try? FileManager.default.removeItem(atPath: path)
  }
}

import Glibc
import SyncCore
import SyncTestSupport
import Synchronization
import Testing

struct FolderWatchTests {
  @Test func aFolderThatComesAndGoesBetweenTwoLooksIsNews() async throws {
    let sandbox = try Sandbox()
    let folder = sandbox.folder + "/watched"
    mkdir(folder, 0o700)

    let calls = Mutex(0)
    let watch = FolderWatch([folder: .added]) {
      let isFirstCall = calls.withLock { calls in
        calls += 1
        return calls == 1
      }
      guard isFirstCall else { return }
      // The watch cannot look while it is in here.
      mkdir(folder, 0o700)
      rmdir(folder)
    }
    defer { withExtendedLifetime((watch, sandbox)) {} }

    rmdir(folder)
    try await eventually { calls.withLock { $0 >= 2 } }
  }
}

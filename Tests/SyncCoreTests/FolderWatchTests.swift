import Glibc
import SyncCore
import SyncTestSupport
import Testing

struct FolderWatchTests {
  @Test func aFolderThatComesAndGoesBetweenTwoLooksIsNews() async throws {
    let sandbox = try Sandbox()
    let folder = sandbox.folder + "/watched"
    mkdir(folder, 0o700)
    let calls = Locked(0)
    let watch = FolderWatch([folder: .added]) {
      guard calls.withLock({ exchange(&$0, with: $0 + 1) }) == 0 else { return }
      // The watch cannot look while it is in here.
      mkdir(folder, 0o700)
      rmdir(folder)
    }
    defer { withExtendedLifetime((watch, sandbox)) {} }
    rmdir(folder)
    try await eventually { calls.current >= 2 }
  }
}

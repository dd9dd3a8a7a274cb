import SyncCore
import SyncTestSupport
import Testing

extension Sandbox {
  /// Compiles a file of `Preloads`, and returns the environment in which it replaces some of the C library.
  func preloading(_ name: String) async throws -> [String: String] {
    let source = "\(Path.folder(of: #filePath))/Preloads/\(name).c"
    let library = "\(folder)/\(name).so"
    let compiler = try await run(
      "gcc", "-Wall", "-Wextra", "-Werror", "-shared", "-fPIC", "-o", library, source)
    try #require(compiler.code == 0, "\(compiler.errors)")
    return ["LD_PRELOAD": library]
  }
}

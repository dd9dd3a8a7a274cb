// swift-tools-version: 6.0
import PackageDescription

// Async functions stay on their caller's executor, which saves a dozen checks for a hop in each request.
let inline: [SwiftSetting] = [.enableUpcomingFeature("NonisolatedNonsendingByDefault")]

let package = Package(
  name: "syncworker",
  products: [
    .library(name: "SyncCache", targets: ["SyncCache"]),
    .executable(name: "syncworker", targets: ["syncworker"]),
    .executable(name: "syncquery", targets: ["syncquery"]),
  ],
  targets: [
    .systemLibrary(name: "CSyncSystem"),
    .systemLibrary(name: "CSyncSQLite"),
    .systemLibrary(name: "CSyncCurl"),
    .systemLibrary(name: "CSyncZlib"),
    .systemLibrary(name: "CSyncXML", pkgConfig: "libxml-2.0", providers: [.apt(["libxml2-dev"])]),

    .target(name: "SyncCore", dependencies: ["CSyncSystem"]),
    .target(name: "SyncSQLite", dependencies: ["SyncCore", "CSyncSQLite"]),
    .target(
      name: "SyncHTTP", dependencies: ["SyncCore", "CSyncCurl", "CSyncZlib"], swiftSettings: inline),
    .target(name: "SyncCache", dependencies: ["SyncCore", "SyncSQLite"]),
    .target(
      name: "SyncSources", dependencies: ["SyncCache", "SyncHTTP", "CSyncXML"],
      swiftSettings: inline),
    .target(
      name: "SyncEngine", dependencies: ["SyncSources", "SyncSQLite"], swiftSettings: inline),
    .target(name: "SyncCLI", dependencies: ["SyncCache"]),
    .executableTarget(name: "syncworker", dependencies: ["SyncCLI", "SyncEngine"]),
    .executableTarget(name: "syncquery", dependencies: ["SyncCLI"]),

    .target(name: "SyncFakeOrigin", dependencies: ["SyncCore"], path: "Tools/SyncFakeOrigin"),
    .executableTarget(
      name: "SyncDemoOrigin", dependencies: ["SyncFakeOrigin"], path: "Tools/DemoOrigin"),

    .executableTarget(
      name: "SyncReadBenchmark", dependencies: ["SyncCache"], path: "Tools/ReadBenchmark"),

    .target(
      name: "SyncTestSupport", dependencies: ["SyncEngine", "SyncFakeOrigin"],
      path: "Tests/SyncTestSupport"),
    .testTarget(name: "SyncCoreTests", dependencies: ["SyncTestSupport"]),
    .testTarget(name: "SyncHTTPTests", dependencies: ["SyncTestSupport"]),
    .testTarget(name: "SyncSourcesTests", dependencies: ["SyncTestSupport"]),
    .testTarget(
      name: "SyncEngineTests", dependencies: ["SyncTestSupport"], exclude: ["Store/Formats"]),
    .testTarget(name: "SyncCacheTests", dependencies: ["SyncTestSupport"]),
    .testTarget(name: "CommandTests", dependencies: ["SyncTestSupport"], exclude: ["Preloads"]),
  ]
)

// The fuzzer links only with libFuzzer, so it exists only for `make fuzz`.
if Context.environment["SYNCWORKER_FUZZ"] != nil {
  package.targets.append(
    .executableTarget(name: "SyncFuzzer", dependencies: ["SyncEngine"], path: "Tools/Fuzzer"))
}

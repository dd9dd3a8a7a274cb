// swift-tools-version: 6.0
import PackageDescription

/// The files of the web page, which are compiled into `syncquery`.
let webFiles = [
  "layout.html", "front.html", "list.html", "entry.html", "search.html", "status.html",
  "no-cache.html", "error.html", "entries.html", "state.html", "unloaded.html", "comment.html",
  "page.css", "page.js", "icon.svg",
]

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
    .systemLibrary(
      name: "CSyncCompression", providers: [.apt(["zlib1g-dev", "libbrotli-dev", "libzstd-dev"])]),
    .systemLibrary(name: "CSyncIDN", providers: [.apt(["libidn2-dev"])]),
    .systemLibrary(name: "CSyncDigest", providers: [.apt(["libmd-dev"])]),
    .systemLibrary(name: "CSyncEvent", providers: [.apt(["libevent-dev"])]),
    .systemLibrary(name: "CSyncXML", pkgConfig: "libxml-2.0", providers: [.apt(["libxml2-dev"])]),

    // What readers link. A target names all that it imports, or SwiftPM may not rebuild it.
    .target(name: "SyncCore", dependencies: ["CSyncSystem"]),
    .target(name: "SyncSQLite", dependencies: ["SyncCore", "CSyncSQLite"]),
    .target(name: "SyncCache", dependencies: ["SyncCore", "SyncSQLite"]),
    .target(name: "SyncCLI", dependencies: ["SyncCore", "SyncCache", "CSyncSystem"]),

    // The query command.
    .target(name: "SyncHTML", dependencies: ["SyncCore", "CSyncSystem", "CSyncXML"]),
    .target(name: "SyncPresent", dependencies: ["SyncCore", "SyncCache", "SyncCLI", "SyncHTML"]),
    .target(
      name: "SyncServer",
      dependencies: [
        "SyncCore", "SyncCache", "SyncCLI", "SyncHTML", "SyncPresent", "CSyncEvent", "CSyncSystem",
      ],
      resources: webFiles.map { .embedInCode("Web/" + $0) }),
    .executableTarget(
      name: "syncquery",
      dependencies: ["SyncCore", "SyncCache", "SyncCLI", "SyncPresent", "SyncServer"]),

    // The worker.
    .target(
      name: "SyncHTTP",
      dependencies: ["SyncCore", "CSyncCurl", "CSyncIDN", "CSyncSystem", "CSyncCompression"]),
    .target(
      name: "SyncSources",
      dependencies: ["SyncCore", "SyncCache", "SyncHTML", "SyncHTTP", "CSyncSystem"]),
    .target(
      name: "SyncStore", dependencies: ["SyncCore", "SyncSQLite", "SyncCache", "CSyncDigest"]),
    .target(
      name: "SyncEngine",
      dependencies: [
        "SyncCore", "SyncCache", "SyncHTML", "SyncHTTP", "SyncSources", "SyncStore", "CSyncSystem",
      ]),
    .executableTarget(
      name: "syncworker",
      dependencies: [
        "SyncCore", "SyncCache", "SyncCLI", "SyncHTTP", "SyncSources", "SyncStore", "SyncEngine",
        "CSyncSystem",
      ]),

    // Tools and tests.
    .target(name: "SyncFakeOrigin", dependencies: ["SyncCore"], path: "Tools/SyncFakeOrigin"),
    .executableTarget(
      name: "SyncDemoOrigin", dependencies: ["SyncFakeOrigin"], path: "Tools/DemoOrigin"),
    .executableTarget(
      name: "SyncReadBenchmark", dependencies: ["SyncCache"], path: "Tools/ReadBenchmark"),
    .executableTarget(
      name: "SyncRhythmBenchmark",
      dependencies: ["SyncCore", "SyncStore", "SyncEngine", "SyncFakeOrigin"],
      path: "Tools/RhythmBenchmark"),
    .target(
      name: "SyncTestSupport", dependencies: ["SyncEngine", "SyncFakeOrigin"],
      path: "Tests/SyncTestSupport"),
    .testTarget(name: "SyncCoreTests", dependencies: ["SyncTestSupport"]),
    .testTarget(name: "SyncHTTPTests", dependencies: ["SyncTestSupport"]),
    .testTarget(name: "SyncHTMLTests", dependencies: ["SyncTestSupport"]),
    .testTarget(name: "SyncSourcesTests", dependencies: ["SyncTestSupport"]),
    .testTarget(name: "SyncStoreTests", dependencies: ["SyncTestSupport"], exclude: ["Formats"]),
    .testTarget(name: "SyncEngineTests", dependencies: ["SyncTestSupport", "SyncRhythmBenchmark"]),
    .testTarget(name: "SyncCacheTests", dependencies: ["SyncTestSupport"]),
    .testTarget(name: "SyncPresentTests", dependencies: ["SyncTestSupport", "SyncPresent"]),
    .testTarget(name: "SyncServerTests", dependencies: ["SyncTestSupport", "SyncServer"]),
    .testTarget(name: "BrowserTests", dependencies: ["SyncTestSupport"]),
    .testTarget(name: "CommandTests", dependencies: ["SyncTestSupport"], exclude: ["Preloads"]),
  ]
)

// The fuzzer links only with libFuzzer, so it exists only for `make fuzz`.
if Context.environment["SYNCWORKER_FUZZ"] != nil {
  package.targets.append(
    .executableTarget(
      name: "SyncFuzzer", dependencies: ["SyncEngine", "SyncFakeOrigin"], path: "Tools/Fuzzer"))
}

// An async function runs on its caller's actor, so that the engine's work stays on its loop. The
// library's own keep to the rule that they were released with.
for target in package.targets where target.type != .system && target.name != "SyncCache" {
  target.swiftSettings = [.enableUpcomingFeature("NonisolatedNonsendingByDefault")]
}

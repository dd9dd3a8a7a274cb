// swift-tools-version: 6.0
import PackageDescription

// A package of its own, so that it can reach nothing but the public library.
let package = Package(
  name: "Reader",
  dependencies: [.package(name: "syncworker", path: "../..")],
  targets: [
    .executableTarget(
      name: "Reader", dependencies: [.product(name: "SyncCache", package: "syncworker")])
  ]
)

import SyncCLI
import SyncCache
import SyncCore
import SyncPresent

/// One run of `syncquery`, with what its commands share.
struct Query: Sendable {
  let invocation: Invocation
  let cache: CacheReader

  init(_ invocation: Invocation) throws {
    self.invocation = invocation
    cache = try CacheReader(path: invocation.value(.database), memory: MemoryLimits(count: 0))
  }

  var lookup: Lookup { Lookup(cache) }

  func print(json: @autoclosure () -> JSON, text: @autoclosure () -> [Line]) throws {
    try print(jsonBytes: json().bytes, text: text())
  }

  func print(jsonBytes: @autoclosure () -> [UInt8], text: @autoclosure () -> [Line]) throws {
    if invocation.has(.json) {
      try Terminal.print(jsonBytes: jsonBytes())
    } else {
      try Terminal.print(lines: text())
    }
  }
}

import FoundationEssentials
import SyncCache
import SyncCore
import SyncStore
import SyncTestSupport
import Testing

struct StoreTests {
  let rig: Rig

  init() async throws { rig = try await Rig() }

  /// The first 128 bits of the examples in FIPS 180-4.
  @Test func digestsAreSaltedSHA256() {
    #expect(Digester(salt: "a").digest("bc") == "ba7816bf8f01cfea414140de5dae2223")
    let twoBlocks = "abcdbcdecdefdefgefghfghighijhijkijkljklmklmnlmnomnopnopq"
    #expect(Digester(salt: "").digest(twoBlocks) == "248d6a61d20638b8e5c026930c3e6039")
    #expect(Digester(salt: "a").digest("") == "")
  }

  @Test func writesOfTwoStoresAreSerial() async throws {
    let stores = [rig.store, try await Store(StoreLocation(path: rig.database), log: rig.log)]
    let start = Date(unixSeconds: 0)
    _ = try await Array(0..<100).concurrentMap(width: 4) { index in
      try await stores[index % 2].write { tables in
        let last = try tables.settings.time(.lastIntegrityCheck) ?? start
        try tables.settings.set(.lastIntegrityCheck, to: last + .seconds(1))
      }
    }
    let end = try await rig.store.read { try $0.settings.time(.lastIntegrityCheck) }
    #expect(end == start + .seconds(100))
  }

  @Test func aWriteThatWaitsForTheLockHoldsUpNoReadAndOutlastsACancellation() async throws {
    let lock = FileLock(path: rig.database + "-write-lock")
    try #require(try lock.acquire())
    let write = Task.immediate {
      try await rig.store.write { try $0.settings.setOwningConfig("a") }
    }
    write.cancel()
    #expect(try await rig.store.read { try $0.settings.owningConfig } == nil)
    lock.release()
    try await write.value
    #expect(try await rig.store.read { try $0.settings.owningConfig } == "a")
  }

  @Test func aResponseThatWasFetchedLaterStays() async throws {
    let identity = ResponseIdentity(
      role: .ordinary, source: "s", cacheKey: "u", variant: "", url: "u")
    let numbers = (1...3).map { _ in FetchNumber.next() }
    var bodies: [String] = []
    for index in [1, 0, 2] {
      var record = ResponseRecord(downloadedAt: rig.clock.now, expiresAt: rig.clock.now + .days(1))
      record.fetchNumber = numbers[index]
      try await rig.store.write { [record] in
        _ = try $0.responses.save(record, body: Array("\(index)".utf8), as: identity)
      }
      bodies += try rig.sandbox.sql("SELECT body FROM responses")
    }
    #expect(bodies == ["1", "1", "2"])
  }
}

import SyncCache
import SyncCore
import SyncHTTP

/// A source's way to the outside. The engine supplies it, and sees to validators, redirects,
/// pauses, quota and secrets.
package protocol Fetcher: Sendable {
  /// The most requests to one host at a time.
  var connections: Int { get }

  /// Fetches and decodes. The response and its validators are saved only if it decodes.
  func load<Value>(_ resource: Resource<Value>) async throws -> Value

  /// Whether the origin still has the very reply that the stored list was made of. It decodes
  /// nothing, and needs no saved body. A later `load` of the resource goes on from this request,
  /// and is the one to fail if that has failed.
  func isUnchanged<Value>(_ resource: Resource<Value>) async throws -> Bool

  /// Runs a command, and decodes its output. Nil if that has the checksum `known`.
  func run<Value: Sendable>(
    _ command: Command, unless known: String?,
    decode: @escaping @Sendable (Command.Output) throws -> Value
  ) async throws -> Value?

  /// Has a `Batch.state` kept in case that the load fails after all.
  func remember(_ state: String) async

  /// Brings the saved bodies of some URLs up to date. One that fails does not stop the others.
  func keepBodies(of pins: [Pin]) async throws -> [Result<KeptBody, any Error>]

  // What is stored, and lasts long enough to spare a request.

  /// The list's entries and attachments, by id. Each keeps its fetch number.
  func storedEntries() async throws -> [String: Draft]
  func storedIDs(among ids: [String]) async throws -> Set<String>
  /// The `Batch.state` of some of the source's lists, by their keys.
  func states(ofLists keys: [String]) async throws -> [String: String]
  /// By their entries' ids, those of the threads that need not be read whole yet.
  func threadStates() async throws -> [String: Draft.Thread.State]
  /// In display order. Nil if the entry has no thread.
  func storedComments(of id: String) async throws -> [Comment]?
}

/// A URL whose body is kept for readers.
package struct Pin: Sendable {
  package let url: WebURL
  /// What readers look the body up by.
  package let listedAs: String
}

/// What is known of a saved body without reading it.
package struct KeptBody: Sendable {
  package let size: Int
  package let checksum: Int

  package init(size: Int, checksum: Int) {
    self.size = size
    self.checksum = checksum
  }
}

extension Fetcher {
  /// Asks one after the other, and no further than the first that has changed.
  func areUnchanged<Value>(_ resources: [Resource<Value>]) async throws -> Bool {
    for resource in resources {
      guard try await isUnchanged(resource) else { return false }
    }
    return true
  }

  /// Runs `body` for many inputs at once. One that fails does not stop the others, unless the
  /// cache is at fault.
  package func each<Input: Sendable, Output: Sendable>(
    _ inputs: [Input], hosts: Int = 1, _ body: @escaping @Sendable (Input) async throws -> Output
  ) async throws -> [Result<Output, any Error>] {
    try await inputs.concurrentMap(width: width(forHosts: hosts)) { input in
      do {
        return .success(try await body(input))
      } catch {
        let kind = Failure(error).kind
        if kind == .cache || kind == .cancelled { throw error }
        return .failure(error)
      }
    }
  }

  /// With several hosts, more are started than may be in flight, or those that wait for a slow
  /// host would keep the others idle.
  private func width(forHosts hosts: Int) -> Int {
    guard hosts > 1 else { return connections }
    let tasksPerConnection = 8
    let mostTasks = 256
    return min(connections * hosts * tasksPerConnection, mostTasks)
  }
}

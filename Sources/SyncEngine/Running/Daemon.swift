import CSyncSystem
import FoundationEssentials
import Glibc
import SyncCache
import SyncCore

/// Runs a worker's cycles until it is told to stop. A timer, the inbox and signals only wake the loop; what there is to
/// do is always read from the database.
package final class Daemon {
  private struct Orders {
    var reload = false
    /// Set once the daemon is to stop. It ends the process if that takes too long.
    var stop: Alarm?
  }

  /// Timers stand still during suspend and know nothing of a clock that jumps, so the loop looks at least this often.
  private static let longestSleep = Duration.seconds(60)

  private let services: Services
  private let lock: WorkerLock
  private let executor: WorkQueue
  private let manager: ServiceManager
  private let loadConfig: () throws -> Config
  private let orders = Locked(Orders())
  private let wakeUps = AsyncStream.makeStream(of: Void.self, bufferingPolicy: .bufferingNewest(1))
  private var lastTrouble: String?

  package init(
    services: Services, lock: WorkerLock, executor: WorkQueue, manager: ServiceManager,
    loadConfig: @escaping () throws -> Config
  ) {
    (self.services, self.lock, self.executor, self.manager, self.loadConfig) = (
      services, lock, executor, manager, loadConfig
    )
  }

  package func run(_ config: Config) async throws {
    let (wake, orders, layout) = (wakeUps.continuation, orders, services.store.layout)
    let signals = Signals([SIGTERM, SIGINT, SIGHUP]) { signal in
      orders.withLock { orders in
        // Ending in the middle of a write is safe, so a stop never has to wait for one.
        if signal == SIGHUP {
          orders.reload = true
        } else {
          orders.stop = orders.stop ?? Alarm(after: .milliseconds(1500)) { _exit(0) }
        }
      }
      wake.yield()
    }
    let watch = FolderWatch([layout.inbox: .added, layout.folder: [.added, .removed]]) {
      wake.yield()
    }
    var timer: Alarm?
    defer { withExtendedLifetime((signals, watch, timer)) {} }

    var worker = try start(config)
    manager.notify("READY=1")
    wake.yield()
    for await _ in wakeUps.stream {
      if orders.current.stop != nil { break }
      if orders.withLock({ exchange(&$0.reload, with: false) }) { worker = await reload(worker) }
      // A lock file that cannot be made anew, as while its folder is being deleted, is trouble that the tick reports.
      guard (try? lock.acquire(asDaemon: true)) != false else {
        await worker.stop()
        throw Failure(.cache, "another worker has taken over \(layout.database)")
      }
      let sleep = min(
        tick(worker), Self.longestSleep, manager.watchdogInterval ?? Self.longestSleep)
      if manager.watchdogInterval != nil { manager.notify("WATCHDOG=1") }
      timer = Alarm(after: sleep) { wake.yield() }
    }
    manager.notify("STOPPING=1")
    await worker.stop()
    services.log.info("stopped")
  }

  private func start(_ config: Config) throws -> Worker {
    let worker = try Worker(config: config, services: services, executor: executor) {
      [wake = wakeUps.continuation] in
      wake.yield()
    }
    LiveFollower.start(in: worker)
    services.log.info(
      "keeping \(config.lists.count.counting("list")) of \(config.path ?? "the default config") in \(services.store.layout.database)"
    )
    for advice in config.advice { services.log.notice(advice) }
    return worker
  }

  private func reload(_ worker: Worker) async -> Worker {
    do {
      let config = try loadConfig()
      let successor = try start(config)
      await worker.stop()
      return successor
    } catch {
      services.log.error("\(error); keeping the earlier config")
      return worker
    }
  }

  /// Starts what there is to do, and returns how long the loop may sleep.
  private func tick(_ worker: Worker) -> Duration {
    do {
      let cycle = try worker.startCycle(.due)
      if !cycle.isEmpty { report(cycle, of: worker) }
      lastTrouble = nil
      // Hand back what the last cycle has used, so that an idle daemon stays small.
      if worker.jobs.jobs.isEmpty { malloc_trim(0) }
      guard let next = try worker.dueTimes().min(by: { $0.dueAt < $1.dueAt }) else {
        return Self.longestSleep
      }
      // The jitter keeps many machines from asking at the same instant. It stays within the slack, so that the lists
      // that were refreshed together stay together.
      return max(
        next.dueAt.since(services.clock.now) + next.schedule.slack * (services.jitter() - 0.5),
        .milliseconds(20))
    } catch {
      if lastTrouble != "\(error)" { services.log.error("\(error)") }
      lastTrouble = "\(error)"
      manager.notify("STATUS=\("\(error)".printableLine)")
      return .seconds(5)
    }
  }

  private func report(_ cycle: Worker.Cycle, of worker: Worker) {
    worker.jobs.spawn { [log = services.log, manager] in
      do {
        let report = try await worker.finish(cycle)
        for failure in report.failures { log.error(failure.description) }
        guard !report.outcomes.isEmpty else { return }
        let names = report.outcomes.map(\.subject)
        let line =
          (names.count > 4 ? names.count.counting("list") : names.joined(separator: ", ")) + ": "
          + report.requestLine
        log.info(line)
        manager.notify("STATUS=\(line.printableLine)")
      } catch let failure as Failure {
        log.error(failure.description)
      }
    }
  }
}

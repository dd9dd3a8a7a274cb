import CSyncSystem
import FoundationEssentials
import Glibc
import SyncCache
import SyncCore

/// Runs a worker's cycles until it is told to stop. A timer, the inbox and signals only wake it;
/// what there is to do is always read from the database.
@Loop package final class Daemon {
  /// Timers stand still during suspend and know nothing of a clock that jumps, so the daemon looks
  /// at least this often.
  private static let longestSleep = Duration.minutes(1)
  private static let shortestSleep = Duration.milliseconds(20)
  /// A tick reads every list. With very many, this keeps it to a tenth of the time.
  private static let sleepsPerTick = 10
  private static let longestTickThatCounts = Duration.milliseconds(100)
  private static let sleepAfterTrouble = Duration.seconds(5)
  /// The most lists that a line of the log names.
  private static let nameLimit = 4

  private let services: Services
  private let lock: WorkerLock
  private let manager: ServiceManager
  private let loadConfig: @Sendable () throws -> Config
  private let wakeUps = AsyncStream.makeStream(of: Void.self, bufferingPolicy: .bufferingNewest(1))
  private var lastTrouble: String?
  private var timer: (deadline: ContinuousClock.Instant, alarm: Alarm)?
  /// No sooner than this does a timer start the next tick.
  private var earliestTick = ContinuousClock.now
  /// The cycles that have not ended. Each ends with a pruning.
  private var openCycleCount = 0
  private var announcedPauses = AnnouncedPauses()

  package init(
    services: Services, lock: WorkerLock, manager: ServiceManager,
    loadConfig: @escaping @Sendable () throws -> Config
  ) {
    self.services = services
    self.lock = lock
    self.manager = manager
    self.loadConfig = loadConfig
  }

  package func run(_ config: Config) async throws {
    let wake: @Sendable () -> Void = { [wakeUps = wakeUps.continuation] in wakeUps.yield() }
    let layout = services.store.layout
    let signals = Signals(wake: wake)
    let watch = FolderWatch([layout.inbox: .added, layout.folder: [.added, .removed]], wake)
    defer { withExtendedLifetime(watch) { timer = nil } }

    var worker = try await start(config)
    manager.notify("READY=1")
    let watchdog = Loop.start { [self] in await feedWatchdog() }
    defer { watchdog.cancel() }
    wake()
    for await _ in wakeUps.stream {
      if signals.isStopWanted { break }
      if signals.takeReloadWish() { worker = await reload(worker, with: loadConfig) }
      worker = await followSecrets(of: worker)
      guard !hasLostLock else {
        await worker.stop()
        throw Failure(.cache, "another worker has taken over \(layout.database)")
      }
      timer = nil
      let start = ContinuousClock.now
      let sleep = await tick(worker)
      let tickTime = min(start.duration(to: .now), Self.longestTickThatCounts)
      earliestTick = .now + max(Self.shortestSleep, tickTime * Self.sleepsPerTick)
      setTimer(noLaterThan: sleep)
    }
    manager.notify("STOPPING=1")
    await worker.stop()
    services.log.info("stopped")
  }

  private func setTimer(noLaterThan delay: Duration) {
    let deadline = max(.now + min(delay, Self.longestSleep), earliestTick)
    if let timer, timer.deadline <= deadline { return }
    let alarm = Alarm(after: ContinuousClock.now.duration(to: deadline)) {
      [wakeUps = wakeUps.continuation] in wakeUps.yield()
    }
    timer = (deadline, alarm)
  }

  private var hasLostLock: Bool {
    // A lock file that cannot be made anew, as while its folder is being deleted, is trouble that
    // the tick reports.
    (try? lock.acquire(asDaemon: true)) == false
  }

  private func start(_ config: Config) async throws -> Worker {
    let worker = try await Worker(config: config, services: services) { [weak self] time in
      guard let self else { return }
      setTimer(noLaterThan: time.since(services.clock.now))
    }
    worker.startLiveUpdates()
    let lists = config.lists.count.counting("list")
    let origin = config.path ?? "the default config"
    services.log.info("keeping \(lists) of \(origin) in \(services.store.layout.database)")
    for advice in config.advice { services.log.notice(advice) }
    return worker
  }

  /// The old worker stops before the new one starts, so that none of its jobs can commit under a
  /// config that is no longer the database's.
  ///
  /// `load` gives nil if there is nothing new.
  private func reload(_ worker: Worker, with load: @escaping @Sendable () throws -> Config?) async
    -> Worker
  {
    var isStopped = false
    do {
      guard let config = try await services.decoders.run(load) else { return worker }
      await worker.stop()
      isStopped = true
      return try await start(config)
    } catch {
      services.log.error("\(error); keeping the earlier config")
      if isStopped { worker.resume() }
      return worker
    }
  }

  /// A token in a file may be replaced at any time, so the files are read before any job starts.
  private func followSecrets(of worker: Worker) async -> Worker {
    let config = worker.config
    guard config.sources.contains(where: { !$0.secretFiles.isEmpty }) else { return worker }
    return await reload(worker) { try config.withChangedSecrets() }
  }

  /// Starts what there is to do, and returns how long the daemon may sleep.
  private func tick(_ worker: Worker) async -> Duration {
    do {
      let cycle = try await worker.startCycle(.due)
      let hasWork = try await cycle.isEmpty ? isPruningOverdue(of: worker) : true
      if hasWork { finish(cycle, of: worker) }
      lastTrouble = nil
      // Hand back what the last cycle has used, so that an idle daemon stays small.
      if worker.queue.isIdle { malloc_trim(0) }
      let agenda = try await worker.agenda()
      let wait = agenda.timeUntilNext(at: services.clock.now, jitter: services.jitter())
      return wait ?? Self.longestSleep
    } catch {
      let trouble = "\(error)"
      if trouble != lastTrouble { services.log.error(trouble) }
      lastTrouble = trouble
      manager.notify("STATUS=\(trouble.printableLine)")
      return Self.sleepAfterTrouble
    }
  }

  private func isPruningOverdue(of worker: Worker) async throws -> Bool {
    guard openCycleCount == 0 else { return false }
    return try await worker.isPruningDue()
  }

  /// This is a task of its own, so that the daemon goes on answering while it prunes.
  private func finish(_ cycle: Cycle, of worker: Worker) {
    openCycleCount += 1
    worker.queue.spawn("pruning") { [self] in
      defer { openCycleCount -= 1 }
      announce(try await worker.finish(cycle))
      if worker.queue.isIdle { malloc_trim(0) }
    }
  }

  private func announce(_ whole: Report) {
    let report = announcedPauses.news(in: whole, at: services.clock.now)
    for failure in report.failures { services.log.error(failure.description) }
    let names = report.outcomes.map(\.subject)
    guard !names.isEmpty else { return }
    let subject =
      names.count > Self.nameLimit ? names.count.counting("list") : names.joined(separator: ", ")
    let line = "\(subject): \(report.requestLine)"
    services.log.info(line)
    manager.notify("STATUS=\(line.printableLine)")
  }

  /// A sign of life takes a turn on both the loop and the store's thread.
  private func feedWatchdog() async {
    guard let interval = manager.watchdogInterval else { return }
    repeat {
      _ = await services.store.openingCount
      manager.notify("WATCHDOG=1")
      // Only a cancellation ends a sleep early.
    } while (try? await Alarm.sleep(for: interval)) != nil
  }
}

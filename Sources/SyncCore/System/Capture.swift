import CSyncSystem
import Glibc

/// What a program has printed, and how it has ended.
///
/// No process of its group outlives it, or the task that waits for it, or this process.
package struct Capture: Sendable {
  package enum Ending: Sendable, Equatable {
    case success
    /// As in `exited 3`.
    case failure(String)
    case outOfTime
    case tooMuchOutput
  }

  private static let chunkSize = 65536
  /// Of its standard error, at least so many of the last bytes are kept.
  private static let errorLimit = 65536

  package private(set) var output: [UInt8] = []
  package private(set) var errors: [UInt8] = []
  package private(set) var ending = Ending.success

  /// Runs it without a shell and without input. Throws if it cannot be started.
  package init(
    running arguments: [String], in folder: String, environment: Environment, timeout: Duration,
    outputLimit: Int
  ) async throws {
    let tether = try Pipe()
    defer { withExtendedLifetime(tether) {} }
    let (child, output, errors) = try Self.start(arguments, in: folder, environment: environment)
    // When either end of the tether closes, as at a SIGKILL too, the kernel kills the group.
    sync_kill_group_at_hangup(tether.reading.descriptor, child)
    sync_kill_group_at_hangup(tether.writing.descriptor, child)
    let promise = Promise<Capture>()
    detachThread {
      var capture = Capture()
      let watching = Result {
        try capture.follow(child, output, errors, until: .now + timeout, limit: outputLimit)
      }
      kill(-child, SIGKILL)
      // One that runs as another user may live on, and is not waited for.
      if watching.failure != nil || capture.ending != .success {
        promise.resolve(watching.map { capture })
      }
      capture.ending = Launch.reap(child).map(Ending.failure) ?? .success
      promise.resolve(.success(capture))
    }
    self = try await promise.value()
  }

  private init() {}

  private static func start(_ arguments: [String], in folder: String, environment: Environment)
    throws -> (child: pid_t, output: File, errors: File)
  {
    let pipes = (input: try Pipe(), output: try Pipe(), errors: try Pipe())
    defer { withExtendedLifetime(pipes) {} }
    let streams = [pipes.input.reading, pipes.output.writing, pipes.errors.writing]
    let launch = Launch(
      arguments: arguments, environment: environment, streams: streams.map(\.descriptor),
      folder: folder)
    return (try launch.start(), pipes.output.reading, pipes.errors.reading)
  }

  private mutating func follow(
    _ child: pid_t, _ outputPipe: File, _ errorPipe: File, until deadline: ContinuousClock.Instant,
    limit: Int
  ) throws {
    guard let process = File(taking: sync_open_process(child)) else {
      throw Failure.system(.refused, "watch the command")
    }
    let files = [outputPipe, errorPipe, process]
    defer { withExtendedLifetime(files) {} }
    var watched = files.map { pollfd(fd: $0.descriptor, events: Int16(POLLIN), revents: 0) }
    var chunk = [UInt8](repeating: 0, count: Self.chunkSize)
    /// What has come on a pipe. One that has ended is watched no longer.
    func take(from index: Int) -> ArraySlice<UInt8> {
      guard watched[index].revents != 0 else { return [] }
      let count = read(watched[index].fd, &chunk, chunk.count)
      if count == 0 { watched[index].fd = -1 }
      return chunk.prefix(max(count, 0))
    }

    // Once it has exited, only what is in the pipes counts: a daemon of its own may hold them open.
    var hasExited = false
    while ending == .success {
      let timeLeft = ContinuousClock.now.duration(to: deadline)
      let milliseconds = hasExited ? 0 : Int32(clamping: Int(clamping: timeLeft.seconds * 1000 + 1))
      let readyCount = poll(&watched, nfds_t(watched.count), max(milliseconds, 0))
      if readyCount == 0, hasExited { return }
      if readyCount > 0 {
        output += take(from: 0)
        errors += take(from: 1)
        if errors.count > 2 * Self.errorLimit { errors = errors.suffix(Self.errorLimit) }
        if watched[2].revents != 0 {
          hasExited = true
          watched[2].fd = -1
          kill(-child, SIGKILL)
        }
      }
      if output.count > limit { ending = .tooMuchOutput }
      if timeLeft <= .zero { ending = .outOfTime }
    }
  }
}

private struct Pipe {
  let reading: File
  let writing: File

  init() throws {
    var ends: [Int32] = [-1, -1]
    guard pipe2(&ends, O_CLOEXEC) == 0, let reading = File(taking: ends[0]),
      let writing = File(taking: ends[1])
    else { throw Failure.system(.refused, "make a pipe") }
    self.reading = reading
    self.writing = writing
  }
}

import CSyncCurl
import Glibc
import SyncCore

/// The libcurl multi loop. All that is not in `mailbox` belongs to the loop's thread.
final class MultiLoop: @unchecked Sendable {
  private struct Outcome {
    let promise: Promise<Void>
    let result: Result<Void, any Error>
  }

  static let libraryIsReady: Bool = {
    // With `CURLOPT_NOSIGNAL`, libcurl leaves this to the program.
    signal(SIGPIPE, SIG_IGN)
    return curl_global_init(Int(CURL_GLOBAL_DEFAULT)) == CURLE_OK
  }()
  private static let keptHandles = 128
  /// From 8.20 on, lookups share a pool of threads, which a dozen names that never resolve would
  /// fill by default.
  private static let resolverThreads = 4096
  private static let longestWait = Duration.days(1)
  /// libcurl does not always set a timer for the work that it has left: 7.88 for the end of an
  /// HTTP/2 response without a body, and 8.20 and 8.21 for going ahead with a name's IPv4 addresses
  /// when its IPv6 lookup hangs. An open stream is exempt, so that an idle daemon sleeps.
  private static let longestWaitForResponse = Duration.milliseconds(200)

  private let mailbox = Mailbox()
  private let settings: EasyHandle.Settings
  private let multi: UnsafeMutableRawPointer?
  private let tlsSessions: ShareHandle
  private var busy: [UnsafeMutableRawPointer?: EasyHandle] = [:]
  private var idle: [EasyHandle] = []
  private var handshakes: HandshakeQueue
  private var streamCount = 0
  private var undelivered: [Outcome] = []

  init(settings: EasyHandle.Settings, longestHandshakeWait: Duration, keptConnections: Int) {
    self.settings = settings
    handshakes = HandshakeQueue(longestWait: longestHandshakeWait)
    multi = Self.libraryIsReady ? curl_multi_init() : nil
    tlsSessions = ShareHandle(CURL_LOCK_DATA_SSL_SESSION)
    sync_multi_set_long(multi, CURLMOPT_MAXCONNECTS, keptConnections)
    sync_multi_set_long(multi, SYNC_CURLMOPT_RESOLVE_THREADS_MAX, Self.resolverThreads)
    sync_multi_set_long(multi, SYNC_CURLMOPT_QUICK_EXIT, 1)
    detachThread { self.run() }
  }

  deinit {
    for pointer in busy.keys { curl_multi_remove_handle(multi, pointer) }
    busy = [:]
    idle = []
    curl_multi_cleanup(multi)
  }

  // MARK: From any thread

  func submit(_ transfer: Transfer) {
    let needsWaking = mailbox.submit(transfer)
    if needsWaking { curl_multi_wakeup(multi) }
  }

  /// Makes the loop drop the transfers that nobody waits for.
  func noteCancellation() {
    mailbox.noteCancellation()
    curl_multi_wakeup(multi)
  }

  func stop() {
    mailbox.stop()
    curl_multi_wakeup(multi)
  }

  // MARK: On the loop's thread

  private func run() {
    while true {
      let mail = mailbox.collect()
      if mail.isStopped { return }
      for transfer in mail.submitted { accept(transfer) }
      perform()
      if mail.hasCancellations || streamCount > 0 { dropAbandoned() }
      for transfer in handshakes.release() where !transfer.isCancelled { start(transfer) }
      deliver()
      if mailbox.startPolling() { waitForNews() }
    }
  }

  private func accept(_ transfer: Transfer) {
    if !transfer.isCancelled, !handshakes.hold(transfer) { start(transfer) }
  }

  private func start(_ transfer: Transfer) {
    let handle = takeHandle(for: transfer.attempt)
    handle.begin(transfer)
    busy[handle.pointer] = handle
    if transfer.request.isStream { streamCount += 1 }
    if curl_multi_add_handle(multi, handle.pointer) != CURLM_OK {
      finish(handle.pointer, CURLE_FAILED_INIT)
    }
  }

  private func takeHandle(for attempt: Attempt) -> EasyHandle {
    // A pool of its own, since other requests would join an HTTP/2 connection that is merely new.
    if attempt == .second {
      return EasyHandle(settings: settings, share: ShareHandle(CURL_LOCK_DATA_CONNECT))
    }
    return idle.popLast() ?? EasyHandle(settings: settings, share: tlsSessions)
  }

  private func perform() {
    var unusedCount: Int32 = 0
    curl_multi_perform(multi, &unusedCount)
    while let message = curl_multi_info_read(multi, &unusedCount)?.pointee {
      finish(message.easy_handle, message.data.result)
    }
  }

  private func finish(_ pointer: UnsafeMutableRawPointer?, _ code: CURLcode) {
    guard let handle = busy.removeValue(forKey: pointer) else { return }
    guard let transfer = handle.transfer else { return }
    curl_multi_remove_handle(multi, pointer)
    transfer.hasEnded = true
    if transfer.request.isStream { streamCount -= 1 }

    let result = transfer.result(after: handle.end(with: code))
    undelivered.append(Outcome(promise: transfer.promise, result: result))

    // Before 8.17, a handle would add the dead connections that it has met to those of its later
    // transfers.
    let wasUneventful = code == CURLE_OK && transfer.sendCount == 1
    let isReusable = wasUneventful && transfer.attempt == .first
    if isReusable, idle.count < Self.keptHandles { idle.append(handle) }
  }

  /// Ends cancelled transfers and silent streams.
  private func dropAbandoned() {
    for (pointer, handle) in Array(busy) {
      guard let transfer = handle.transfer else { continue }
      let isAbandoned = transfer.isCancelled || transfer.hasFallenSilent
      if isAbandoned { finish(pointer, CURLE_OPERATION_TIMEDOUT) }
    }
  }

  private func deliver() {
    for outcome in undelivered { outcome.promise.resolve(outcome.result) }
    undelivered.removeAll(keepingCapacity: true)
  }

  /// Sleeps until the network or the mailbox has something, or a time limit is reached.
  private func waitForNews() {
    // Rounded up, so as not to wake just before the limit.
    let milliseconds = max(0, timeUntilNextLimit.wholeMilliseconds) + 1
    curl_multi_poll(multi, nil, 0, Int32(clamping: milliseconds), nil)
  }

  private var timeUntilNextLimit: Duration {
    var limits: [Duration] = []
    if let wait = handshakes.timeUntilRelease { limits.append(wait) }
    let isAwaitingResponse = busy.values.contains { $0.transfer?.isStreaming == false }
    if isAwaitingResponse { limits.append(Self.longestWaitForResponse) }
    if streamCount > 0 { limits += busy.values.compactMap { $0.transfer?.silenceLeft } }
    return limits.reduce(Self.longestWait, min)
  }
}

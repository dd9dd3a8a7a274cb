import CSyncCurl
import Glibc
import SyncCore

/// The libcurl multi loop. All that is not in `mailbox` belongs to the loop's thread.
final class MultiLoop: @unchecked Sendable {
  private struct Mailbox {
    var submitted: [Transfer] = []
    var hasCancellations = false
    var isStopped = false
    /// The loop is waiting for the network, and has to be woken for anything new.
    var isPolling = false

    /// A wake-up from before the poll cannot be relied on: in libcurl 8.21, `curl_multi_perform` swallows it.
    mutating func startPolling() -> Bool {
      isPolling = submitted.isEmpty && !hasCancellations && !isStopped
      return isPolling
    }
  }

  private static let libraryIsReady: Bool = {
    // With `CURLOPT_NOSIGNAL`, libcurl leaves this to the program.
    signal(SIGPIPE, SIG_IGN)
    return curl_global_init(Int(CURL_GLOBAL_DEFAULT)) == CURLE_OK
  }()
  private static let keptConnections = 128
  /// From 8.20 on, lookups share a pool of threads, which a dozen names that never resolve would fill by default.
  private static let resolverThreads = 4096

  private let mailbox = Locked(Mailbox())
  private let settings: EasyHandle.Settings
  private let multi: UnsafeMutableRawPointer?
  private let tlsSessions: ShareHandle
  private var busy: [UnsafeMutableRawPointer?: EasyHandle] = [:]
  private var idle: [EasyHandle] = []
  private var handshakes: HandshakeQueue
  private var streamCount = 0
  private var finished: [(promise: Promise<Void>, error: (any Error)?)] = []

  init(settings: EasyHandle.Settings, longestHandshakeWait: Duration) {
    self.settings = settings
    handshakes = HandshakeQueue(longestWait: longestHandshakeWait)
    multi = Self.libraryIsReady ? curl_multi_init() : nil
    tlsSessions = ShareHandle(CURL_LOCK_DATA_SSL_SESSION)
    sync_multi_set_long(multi, CURLMOPT_MAXCONNECTS, Self.keptConnections)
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

  func submit(_ transfer: Transfer) {
    let isPolling = mailbox.withLock { mailbox in
      mailbox.submitted.append(transfer)
      return exchange(&mailbox.isPolling, with: false)
    }
    if isPolling { curl_multi_wakeup(multi) }
  }

  /// Makes the loop drop the transfers that nobody waits for.
  func wake() {
    mailbox.withLock { $0.hasCancellations = true }
    curl_multi_wakeup(multi)
  }

  func stop() {
    mailbox.withLock { $0.isStopped = true }
    curl_multi_wakeup(multi)
  }

  private func run() {
    while true {
      let mail = mailbox.withLock { exchange(&$0, with: Mailbox()) }
      if mail.isStopped { return }
      for transfer in mail.submitted { accept(transfer) }
      perform()
      if mail.hasCancellations || streamCount > 0 { dropAbandoned() }
      for transfer in handshakes.release() {
        if settleUnsent(transfer) { leaveLane(transfer) } else { start(transfer) }
      }
      let anyEnded = !finished.isEmpty
      deliver()
      // Where one transfer has ended, another may have begun, and is to be sent at once.
      if !anyEnded, mailbox.withLock({ $0.startPolling() }) { waitForNews() }
    }
  }

  private func accept(_ transfer: Transfer) {
    guard let lane = transfer.request.lane else { return admit(transfer) }
    lane.add(transfer)
    advance(lane)
  }

  private func advance(_ lane: Lane) {
    while let transfer = lane.next() { admit(transfer) }
  }

  private func admit(_ transfer: Transfer) {
    if settleUnsent(transfer) { return }
    transfer.request.lane?.inFlight += 1
    if !handshakes.hold(transfer) { start(transfer) }
  }

  /// Returns true if a transfer need not be sent any more: it has been cancelled, or its brake answers it.
  private func settleUnsent(_ transfer: Transfer) -> Bool {
    if transfer.promise.isResolved { return true }
    guard let answer = transfer.request.brake?.response.current else { return false }
    transfer.standIn = answer
    transfer.standIn?.wasRequested = false
    finished.append((transfer.promise, nil))
    return true
  }

  private func start(_ transfer: Transfer) {
    let handle = takeHandle(for: transfer.attempt)
    handle.begin(transfer)
    busy[handle.pointer] = handle
    if transfer.request.stream != nil { streamCount += 1 }
    if curl_multi_add_handle(multi, handle.pointer) != CURLM_OK {
      finish(handle.pointer, CURLE_FAILED_INIT)
    }
  }

  private func takeHandle(for attempt: Attempt) -> EasyHandle {
    // A pool of its own, since other requests would join an HTTP/2 connection that is merely new.
    if attempt.needsOwnConnection {
      return EasyHandle(settings: settings, share: ShareHandle(CURL_LOCK_DATA_CONNECT))
    }
    return idle.popLast() ?? EasyHandle(settings: settings, share: tlsSessions)
  }

  private func perform() {
    var count: Int32 = 0
    curl_multi_perform(multi, &count)
    while let message = curl_multi_info_read(multi, &count)?.pointee {
      finish(message.easy_handle, message.data.result)
    }
  }

  private func finish(_ pointer: UnsafeMutableRawPointer?, _ code: CURLcode) {
    guard let handle = busy.removeValue(forKey: pointer), let transfer = handle.transfer else {
      return
    }
    curl_multi_remove_handle(multi, pointer)
    transfer.hasEnded = true
    if transfer.request.stream != nil { streamCount -= 1 }
    let error = transfer.error(after: handle.end(with: code))
    finished.append((transfer.promise, error))
    if error == nil, transfer.status == 429 {
      transfer.request.brake?.engage(with: transfer.responseHead)
    }
    // Before 8.17, a handle would add the dead connections that it has met to those of its later transfers.
    let wasUneventful =
      code == CURLE_OK && transfer.sendCount == 1 && !transfer.attempt.needsOwnConnection
    if wasUneventful, idle.count < Self.keptConnections { idle.append(handle) }
    leaveLane(transfer)
  }

  private func leaveLane(_ transfer: Transfer) {
    guard let lane = transfer.request.lane else { return }
    lane.inFlight -= 1
    advance(lane)
  }

  /// Ends cancelled transfers and silent streams.
  private func dropAbandoned() {
    for (pointer, handle) in Array(busy) {
      guard let transfer = handle.transfer else { continue }
      let isSilent = transfer.silenceLeft.map { $0 <= .zero } ?? false
      if transfer.promise.isResolved || isSilent { finish(pointer, CURLE_OPERATION_TIMEDOUT) }
    }
  }

  private func deliver() {
    for (promise, error) in finished { promise.resolve(error.map { .failure($0) } ?? .success(())) }
    finished.removeAll(keepingCapacity: true)
  }

  /// Sleeps until the network or the mailbox has something, or a time limit is reached.
  private func waitForNews() {
    var limits = [Duration.days(1)]
    if let wait = handshakes.timeUntilRelease { limits.append(wait) }
    // libcurl 8.20 and 8.21 set no timer for going ahead with a name's IPv4 addresses when its IPv6 lookup hangs.
    let isAnyConnecting = busy.values.contains { $0.transfer?.wasSent == false }
    if isAnyConnecting { limits.append(.milliseconds(200)) }
    if streamCount > 0 { limits += busy.values.compactMap { $0.transfer?.silenceLeft } }
    let milliseconds = Int(clamping: max(limits.min() ?? .zero, .zero).seconds * 1000) + 1
    curl_multi_poll(multi, nil, 0, Int32(clamping: milliseconds), nil)
  }
}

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

    mutating func startPolling() -> Bool {
      isPolling = submitted.isEmpty
      return isPolling
    }
  }

  private static let libraryIsReady: Bool = {
    // With `CURLOPT_NOSIGNAL`, libcurl leaves this to the program.
    signal(SIGPIPE, SIG_IGN)
    return curl_global_init(Int(CURL_GLOBAL_DEFAULT)) == CURLE_OK
  }()
  private static let keptConnections = 128
  private static let deliveryBatch = 96
  /// From 8.20 on, lookups share a pool of threads, which a dozen names that never resolve would fill by default.
  private static let resolverThreads = 4096

  private let mailbox = Locked(Mailbox())
  private let settings: EasyHandle.Settings
  private let multi: UnsafeMutableRawPointer?
  private let tlsSessions: ShareHandle
  private var busy: [UnsafeMutableRawPointer?: EasyHandle] = [:]
  private var handshakes = HandshakeQueue()
  private var streamCount = 0
  private var finished: [(promise: Promise<Void>, error: (any Error)?)] = []

  init(settings: EasyHandle.Settings) {
    self.settings = settings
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
      let undelivered = finished.count
      perform()
      if mail.hasCancellations || streamCount > 0 { dropAbandoned() }
      for transfer in handshakes.release() { start(transfer) }
      let anyEnded = finished.count > undelivered
      // While transfers keep ending, their tasks are resumed in batches, so that their thread wakes seldom.
      if !anyEnded || finished.count >= Self.deliveryBatch { deliver() }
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

  /// Gives a transfer its place in its lane, unless it need not be sent any more.
  private func admit(_ transfer: Transfer) {
    guard !transfer.promise.isResolved else { return }
    if let answer = transfer.request.brake?.response.current {
      transfer.standIn = answer
      transfer.standIn?.wasRequested = false
      return finished.append((transfer.promise, nil))
    }
    transfer.request.lane?.inFlight += 1
    if !handshakes.hold(transfer) { start(transfer) }
  }

  private func start(_ transfer: Transfer) {
    guard !transfer.promise.isResolved else { return leaveLane(transfer) }
    let handle = EasyHandle(for: transfer, settings: settings, tlsSessions: tlsSessions)
    busy[handle.pointer] = handle
    if transfer.request.stream != nil { streamCount += 1 }
    if curl_multi_add_handle(multi, handle.pointer) != CURLM_OK { finish(handle.pointer, CURLE_FAILED_INIT) }
  }

  private func perform() {
    var count: Int32 = 0
    curl_multi_perform(multi, &count)
    while let message = curl_multi_info_read(multi, &count)?.pointee {
      finish(message.easy_handle, message.data.result)
    }
  }

  private func finish(_ pointer: UnsafeMutableRawPointer?, _ code: CURLcode) {
    guard let handle = busy.removeValue(forKey: pointer) else { return }
    curl_multi_remove_handle(multi, pointer)
    let transfer = handle.transfer
    transfer.hasEnded = true
    if transfer.request.stream != nil { streamCount -= 1 }
    let error = transfer.error(after: handle.ending(with: code))
    finished.append((transfer.promise, error))
    if error == nil, transfer.status == 429 { transfer.request.brake?.engage(with: transfer.responseHead) }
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
      let isSilent = handle.transfer.patience.map { $0 <= .zero } ?? false
      if handle.transfer.promise.isResolved || isSilent { finish(pointer, CURLE_OPERATION_TIMEDOUT) }
    }
  }

  private func deliver() {
    for (promise, error) in finished { promise.resolve(error.map { .failure($0) } ?? .success(())) }
    finished.removeAll(keepingCapacity: true)
  }

  /// Sleeps until the network or the mailbox has something, or a time limit is reached.
  private func waitForNews() {
    var limits = [Duration.days(1)]
    if let patience = handshakes.patience { limits.append(patience) }
    if streamCount > 0 { limits += busy.values.compactMap(\.transfer.patience) }
    let milliseconds = Int(clamping: max(limits.min() ?? .zero, .zero).seconds * 1000) + 1
    curl_multi_poll(multi, nil, 0, Int32(clamping: milliseconds), nil)
  }
}

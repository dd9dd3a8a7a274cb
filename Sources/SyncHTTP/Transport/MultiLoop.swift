import CSyncCurl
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

  private static let libraryIsReady = curl_global_init(Int(CURL_GLOBAL_DEFAULT)) == CURLE_OK
  private static let keptConnections = 128
  private static let deliveryBatch = 96

  private let mailbox = Locked(Mailbox())
  private let settings: EasyHandle.Settings
  private let multi: UnsafeMutableRawPointer?
  private let share: UnsafeMutableRawPointer?
  private var busy: [UnsafeMutableRawPointer?: EasyHandle] = [:]
  private var idle: [EasyHandle] = []
  private var streamCount = 0
  private var finished: [(promise: Promise<Void>, error: (any Error)?)] = []

  init(settings: EasyHandle.Settings) {
    self.settings = settings
    multi = Self.libraryIsReady ? curl_multi_init() : nil
    share = curl_share_init()
    sync_keep_connections(multi, Self.keptConnections)
    sync_share_tls_sessions(share)
    detachThread { self.run() }
  }

  deinit {
    for pointer in busy.keys { curl_multi_remove_handle(multi, pointer) }
    (busy, idle) = ([:], [])
    curl_multi_cleanup(multi)
    curl_share_cleanup(share)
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
      for transfer in mail.submitted {
        if let lane = transfer.request.lane {
          lane.add(transfer)
          advance(lane)
        } else {
          start(transfer)
        }
      }
      var running: Int32 = 0
      let undelivered = finished.count
      curl_multi_perform(multi, &running)
      while let message = curl_multi_info_read(multi, &running)?.pointee {
        finish(message.easy_handle, message.data.result)
      }
      var patience = Duration.days(1)
      if mail.hasCancellations || streamCount > 0 { patience = dropAbandoned() ?? patience }
      let anyEnded = finished.count > undelivered
      // While transfers keep ending, their tasks are resumed in batches, so that their thread wakes seldom.
      if !anyEnded || finished.count >= Self.deliveryBatch {
        for (promise, error) in finished { promise.resolve(error.map { .failure($0) } ?? .success(())) }
        finished.removeAll(keepingCapacity: true)
      }
      // Where one transfer has ended, another may have begun, and is to be sent at once.
      guard !anyEnded, mailbox.withLock({ $0.startPolling() }) else { continue }
      curl_multi_poll(multi, nil, 0, Int32(clamping: Int(clamping: patience.seconds * 1000) + 1), nil)
    }
  }

  private func advance(_ lane: Lane) {
    while let transfer = lane.next() { start(transfer) }
  }

  private func start(_ transfer: Transfer) {
    guard !transfer.promise.isResolved else { return }
    if let answer = transfer.request.brake?.response.current {
      transfer.standIn = answer
      transfer.standIn?.wasRequested = false
      return finished.append((transfer.promise, nil))
    }
    transfer.request.lane?.inFlight += 1
    let handle = idle.popLast() ?? EasyHandle(settings: settings, share: share)
    handle.prepare(for: transfer)
    busy[handle.pointer] = handle
    if transfer.request.stream != nil { streamCount += 1 }
    if curl_multi_add_handle(multi, handle.pointer) != CURLM_OK { finish(handle.pointer, CURLE_FAILED_INIT) }
  }

  private func finish(_ pointer: UnsafeMutableRawPointer?, _ code: CURLcode) {
    guard let handle = busy.removeValue(forKey: pointer), let transfer = handle.transfer else { return }
    curl_multi_remove_handle(multi, pointer)
    if transfer.request.stream != nil { streamCount -= 1 }
    let error = handle.complete(transfer, code)
    finished.append((transfer.promise, error))
    if error == nil, transfer.status == 429 { transfer.request.brake?.engage(with: transfer.response) }
    if idle.count < Self.keptConnections { idle.append(handle) }
    guard let lane = transfer.request.lane else { return }
    lane.inFlight -= 1
    advance(lane)
  }

  /// Ends cancelled transfers and silent streams, and returns the time until the next stream would count as silent.
  private func dropAbandoned() -> Duration? {
    for (pointer, handle) in Array(busy) {
      guard let transfer = handle.transfer else { continue }
      if transfer.promise.isResolved || transfer.patience.map({ $0 <= .zero }) == true {
        finish(pointer, CURLE_OPERATION_TIMEDOUT)
      }
    }
    return busy.values.compactMap { $0.transfer?.patience }.min()
  }
}

import Synchronization

/// How other threads reach the loop's thread.
final class Mailbox: Sendable {
  struct Mail {
    var submitted: [Transfer] = []
    var hasCancellations = false
    var isStopped = false

    var isEmpty: Bool { submitted.isEmpty && !hasCancellations && !isStopped }
  }

  private struct State {
    var mail = Mail()
    /// The loop is waiting for the network, and has to be woken for anything new.
    var isPolling = false
  }

  private let state = Mutex(State())

  /// Returns true if the loop has to be woken.
  func submit(_ transfer: Transfer) -> Bool {
    state.withLock { state in
      state.mail.submitted.append(transfer)
      return exchange(&state.isPolling, with: false)
    }
  }

  func noteCancellation() { state.withLock { $0.mail.hasCancellations = true } }

  func stop() { state.withLock { $0.mail.isStopped = true } }

  func collect() -> Mail { state.withLock { exchange(&$0, with: State()).mail } }

  /// Returns false if there is mail to collect first. A wake-up from before the poll cannot be
  /// relied on: in libcurl 8.21, `curl_multi_perform` swallows it.
  func startPolling() -> Bool {
    state.withLock { state in
      state.isPolling = state.mail.isEmpty
      return state.isPolling
    }
  }
}

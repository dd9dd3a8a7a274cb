/// Holds requests to an HTTPS origin back while the first of them connects. If the origin speaks
/// HTTP/2, they then share that connection; otherwise they open their own, all at once.
///
/// libcurl's `PIPEWAIT` is meant for this, but in 8.14 it lets them connect only one after the
/// other.
struct HandshakeQueue {
  private struct Handshake {
    let first: Transfer
    let deadline: ContinuousClock.Instant
    var waiting: [Transfer] = []

    func isOver(at now: ContinuousClock.Instant) -> Bool {
      first.wasSent || first.hasEnded || now >= deadline
    }
  }

  /// A handshake that stalls holds the others up for no longer than this.
  private let longestWait: Duration
  private var handshakes: [String: Handshake] = [:]

  init(longestWait: Duration) { self.longestWait = longestWait }

  /// Nil if nothing waits.
  var timeUntilRelease: Duration? {
    let awaited = handshakes.values.filter { !$0.waiting.isEmpty }
    guard let deadline = awaited.map(\.deadline).min() else { return nil }
    return ContinuousClock.now.duration(to: deadline)
  }

  /// Returns false if the transfer may start now. Otherwise it comes back from `release`.
  mutating func hold(_ transfer: Transfer) -> Bool {
    let mayShareConnection = transfer.request.url.isSecure && transfer.attempt == .first
    guard mayShareConnection else { return false }
    let origin = transfer.request.url.origin
    guard handshakes[origin] != nil else {
      handshakes[origin] = Handshake(first: transfer, deadline: .now + longestWait)
      return false
    }
    handshakes[origin]?.waiting.append(transfer)
    return true
  }

  /// The transfers that need wait no longer.
  mutating func release() -> [Transfer] {
    guard !handshakes.isEmpty else { return [] }
    let now = ContinuousClock.now
    let over = handshakes.filter { $0.value.isOver(at: now) }
    for origin in over.keys { handshakes[origin] = nil }
    return over.values.flatMap(\.waiting)
  }
}

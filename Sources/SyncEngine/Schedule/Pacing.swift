import SyncCore

/// Spreads a daily quota over the day, by stretching a source's intervals.
package struct Pacing: Sendable, Equatable {
  /// The share of the quota that is left for refreshes by hand and for readers' requests.
  private static let reserve = 0.05
  /// Thorough refreshes confirm data that has a retention limit, so they are never put off for longer than this.
  private static let longestThoroughInterval = Duration.days(7)

  package let every: Duration
  package let thoroughEvery: Duration
  package let dailyLimit: Int
  /// The units of one ordinary refresh of all lists, and what a thorough one adds.
  package let ordinaryCost: Int
  package let thoroughCost: Int

  package init(
    every: Duration, thoroughEvery: Duration, dailyLimit: Int, ordinaryCost: Int, thoroughCost: Int
  ) {
    (self.every, self.thoroughEvery, self.dailyLimit) = (
      every, max(thoroughEvery, every), dailyLimit
    )
    (self.ordinaryCost, self.thoroughCost) = (ordinaryCost, thoroughCost)
  }

  /// The units that the schedule would cost as it is configured.
  package var dailyCost: Int {
    Int(
      clamping: (Double(ordinaryCost) * (.days(1) / every) + Double(thoroughCost)
        * (.days(1) / thoroughEvery)).rounded(
          .up))
  }

  /// The factor on the intervals over a whole day.
  package var stretch: Double { stretch(QuotaBalance(remaining: dailyLimit, untilReset: .days(1))) }

  /// The interval at which the balance lasts until the reset. It never reaches further past the reset than it must.
  package func interval(_ balance: QuotaBalance) -> Duration {
    let longest = max(every, balance.untilReset)
    guard budget(balance) >= Double(ordinaryCost) * balance.chargedShare else { return longest }
    return every * min(stretch(balance), longest / every)
  }

  /// Whether a refresh is to be thorough, `elapsed` after the last one that was.
  package func isThorough(after elapsed: Duration, _ balance: QuotaBalance) -> Bool {
    if elapsed >= Self.longestThoroughInterval { return true }
    return elapsed / thoroughEvery >= stretch(balance)
      && budget(balance) >= Double(ordinaryCost + thoroughCost)
  }

  private func budget(_ balance: QuotaBalance) -> Double {
    Double(balance.remaining) - Double(dailyLimit) * Self.reserve
  }

  private func stretch(_ balance: QuotaBalance) -> Double {
    let wanted = Double(dailyCost) * balance.chargedShare * (balance.untilReset / .days(1))
    return min(max(1, wanted / max(budget(balance), 1)), 1e6)
  }
}

/// What is left of a day's quota.
package struct QuotaBalance: Sendable, Equatable {
  package var remaining: Int
  package var untilReset: Duration
  /// The share of requests that cost anything: below one only where a 304 is free.
  package var chargedShare = 1.0

  package init(remaining: Int, untilReset: Duration) {
    (self.remaining, self.untilReset) = (remaining, untilReset)
  }
}

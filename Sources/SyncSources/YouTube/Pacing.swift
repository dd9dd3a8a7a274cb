import SyncCore

/// Spreads a daily quota over the day, by stretching a source's intervals.
struct Pacing: Sendable {
  /// The units that one refresh of all lists takes.
  struct Cost: Sendable {
    var light = 0
    /// What the statistics add in a full refresh.
    var statistics = 0

    var full: Int { light + statistics }
  }

  /// The share of the quota that is left for refreshes by hand and for readers' requests.
  private static let reserve = 0.05
  /// A full refresh confirms data that has a retention limit, so none is put off for longer.
  private static let longestStatisticsInterval = Duration.days(7)
  private static let largestStretch = 1e6

  private let every: Duration
  private let statisticsEvery: Duration
  private let dailyLimit: Int
  private let cost: Cost

  init(every: Duration, statisticsEvery: Duration, dailyLimit: Int, cost: Cost) {
    self.every = every
    self.statisticsEvery = max(statisticsEvery, every)
    self.dailyLimit = dailyLimit
    self.cost = cost
  }

  /// The units that the schedule would cost as it is configured.
  var dailyCost: Int {
    let light = Double(cost.light) * (.days(1) / every)
    let statistics = Double(cost.statistics) * (.days(1) / statisticsEvery)
    return Int(clamping: (light + statistics).rounded(.up))
  }

  /// The factor on the intervals over a whole day.
  var dailyStretch: Double {
    stretch(QuotaBalance(remaining: dailyLimit, untilReset: .days(1), dailyLimit: dailyLimit))
  }

  /// The interval at which the balance lasts until the reset. It never reaches further past the
  /// reset than it must.
  func interval(_ balance: QuotaBalance) -> Duration {
    let longest = max(every, balance.untilReset)
    let canAffordAnother = budget(balance) >= Double(cost.light) * balance.chargedShare
    guard canAffordAnother else { return longest }
    return every * min(stretch(balance), longest / every)
  }

  /// The same for lists that are asked at their own times, and so spend evenly up to the reset. Nil
  /// once the balance has fallen to half of the day's pace: a long wait would then reach far into a
  /// day that can afford more.
  func meanInterval(_ balance: QuotaBalance) -> Duration? {
    guard budget(balance) >= 1, stretch(balance) <= 2 * dailyStretch else { return nil }
    return every * stretch(balance)
  }

  func areStatisticsDue(after elapsed: Duration, _ balance: QuotaBalance) -> Bool {
    if elapsed >= Self.longestStatisticsInterval { return true }
    let isTime = elapsed / statisticsEvery >= stretch(balance)
    return isTime && budget(balance) >= Double(cost.full)
  }

  private func budget(_ balance: QuotaBalance) -> Double {
    Double(balance.remaining) - Double(dailyLimit) * Self.reserve
  }

  private func stretch(_ balance: QuotaBalance) -> Double {
    let wanted = Double(dailyCost) * balance.chargedShare * (balance.untilReset / .days(1))
    let factor = wanted / max(budget(balance), 1)
    return min(max(1, factor), Self.largestStretch)
  }
}

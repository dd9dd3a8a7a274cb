import FoundationEssentials

/// A source whose origin allows only so many requests a day. The engine counts them, and the
/// source says how to make them last. `every` is the configured interval.
package protocol RationedSource: Source {
  var quota: QuotaTerms { get }

  /// The origin's own day, at whose end the quota is renewed.
  func quotaDay(containing date: Date) -> Range<Date>

  /// The keys of the lists whose cost depends on their lengths.
  var listsOfUnknownLength: [String] { get }

  /// The units that a day takes at that interval.
  func dailyCost(every: Duration, lengths: [Int]) -> Int

  func intervals(every: Duration, balance: QuotaBalance) -> PacedIntervals

  /// Whether a scheduled refresh is to be a full one, some time after the last that was.
  func isFullRefreshDue(after elapsed: Duration, every: Duration, balance: QuotaBalance) -> Bool

  func forecast(every: Duration, dailyLimit: Int) -> QuotaForecast
}

/// A daily allowance of requests.
package struct QuotaTerms: Sendable {
  /// Without a key, the source makes no rationed request.
  package enum Key: Sendable, Equatable {
    case given(String)
    /// The config says outright that there is none.
    case declined
    case absent

    package var secret: String? {
      if case .given(let secret) = self { secret } else { nil }
    }
  }

  package let key: Key
  /// Nil unless the config gives one.
  package let dailyLimit: Int?
  /// What the origin allows a key whose owner has not asked for more.
  package let usualLimit: Int
  package let isNotModifiedFree: Bool
}

/// What is left of a day's quota.
package struct QuotaBalance: Sendable, Equatable {
  package var remaining: Int
  package var untilReset: Duration
  /// What the source has for a whole day.
  package var dailyLimit: Int
  /// Those of its `listsOfUnknownLength` that are stored.
  package var lengths: [Int] = []
  /// The share of requests that cost anything: below one only where a 304 is free.
  package var chargedShare = 1.0

  package init(remaining: Int, untilReset: Duration, dailyLimit: Int) {
    self.dailyLimit = dailyLimit
    self.remaining = remaining
    self.untilReset = untilReset
  }
}

/// The intervals at which a balance lasts until the quota is renewed.
package struct PacedIntervals: Sendable {
  package let fixed: Duration
  /// For lists that follow their rhythms. Nil if so little is left that they had better not.
  package let mean: Duration?
}

/// What a config will cost, in words for its user.
package struct QuotaForecast: Sendable {
  /// The interval that the quota allows.
  package let interval: Duration
  package let summary: String
  /// Set if that is not the interval that was asked for.
  package var warning: String?
}

import FoundationEssentials
import SyncCore

// A full refresh is one that asks for statistics too.
extension YouTubeSource: RationedSource {
  package var quota: QuotaTerms { settings.quota }

  package func quotaDay(containing date: Date) -> Range<Date> {
    PacificDay.containing(date)
  }

  package var listsOfUnknownLength: [String] { settings.wholePlaylistIDs }

  package func dailyCost(every: Duration, lengths: [Int]) -> Int {
    pacing(every: every, dailyLimit: 0, lengths: lengths).dailyCost
  }

  package func intervals(every: Duration, balance: QuotaBalance) -> PacedIntervals {
    let pacing = pacing(every: every, dailyLimit: balance.dailyLimit, lengths: balance.lengths)
    return PacedIntervals(fixed: pacing.interval(balance), mean: pacing.meanInterval(balance))
  }

  package func isFullRefreshDue(
    after elapsed: Duration, every: Duration, balance: QuotaBalance
  ) -> Bool {
    pacing(every: every, dailyLimit: balance.dailyLimit, lengths: balance.lengths)
      .areStatisticsDue(after: elapsed, balance)
  }

  package func forecast(every: Duration, dailyLimit: Int) -> QuotaForecast {
    guard quota.key.secret != nil else {
      return QuotaForecast(
        interval: every, summary: "no API key, so feeds and oEmbed are used, at no quota")
    }
    let pacing = pacing(every: every, dailyLimit: dailyLimit, lengths: [])
    // Where a 304 is free, the cost depends on how much changes.
    let stretch = quota.isNotModifiedFree ? 1 : pacing.dailyStretch
    let isShare = dailyLimit < quota.dailyLimit ?? quota.usualLimit
    let limit = isShare ? "its share of \(dailyLimit)" : "\(dailyLimit)"
    let more = listsOfUnknownLength.isEmpty ? "" : "; more for a playlist of over 50 videos"
    var forecast = QuotaForecast(
      interval: every * stretch,
      summary: "about \(pacing.dailyCost) quota units a day, of \(limit)\(more)")
    if stretch > 1 {
      forecast.warning = """
        every \(every.brief) would cost \(pacing.dailyCost) quota units a day of \
        \(limit), so the interval stretches to about \(forecast.interval.brief)
        """
    }
    return forecast
  }

  private func pacing(every: Duration, dailyLimit: Int, lengths: [Int]) -> Pacing {
    Pacing(
      every: every,
      statisticsEvery: settings.statisticsEvery,
      dailyLimit: dailyLimit,
      cost: settings.cost(lengths: lengths))
  }
}

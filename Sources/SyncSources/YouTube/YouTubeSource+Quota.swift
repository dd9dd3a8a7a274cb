import FoundationEssentials
import SyncCore

// A full refresh is one that asks for statistics too.
extension YouTubeSource: RationedSource {
  package var quota: QuotaTerms { settings.quota }

  package func quotaDay(containing date: Date) -> Range<Date> {
    PacificDay.containing(date)
  }

  package func interval(every: Duration, balance: QuotaBalance) -> Duration {
    pacing(every: every).interval(balance)
  }

  package func isFullRefreshDue(
    after elapsed: Duration, every: Duration, balance: QuotaBalance
  ) -> Bool {
    pacing(every: every).areStatisticsDue(after: elapsed, balance)
  }

  package func forecast(every: Duration) -> QuotaForecast {
    guard quota.key.secret != nil else {
      return QuotaForecast(
        interval: every, summary: "no API key, so feeds and oEmbed are used, at no quota")
    }
    let pacing = pacing(every: every)
    // Where a 304 is free, the cost depends on how much changes.
    let stretch = quota.isNotModifiedFree ? 1 : pacing.dailyStretch
    var forecast = QuotaForecast(
      interval: every * stretch,
      summary: "about \(pacing.dailyCost) quota units a day, of \(quota.dailyLimit)")
    if stretch > 1 {
      forecast.warning = """
        every \(every.brief) would cost \(pacing.dailyCost) quota units a day of \
        \(quota.dailyLimit), so the interval stretches to about \(forecast.interval.brief)
        """
    }
    return forecast
  }

  private func pacing(every: Duration) -> Pacing {
    Pacing(
      every: every,
      statisticsEvery: settings.statisticsEvery,
      dailyLimit: quota.dailyLimit,
      cost: settings.cost)
  }
}

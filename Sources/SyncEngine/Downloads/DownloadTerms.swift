import SyncCore
import SyncSources
import SyncStore

/// What the downloads of one job on articles or images have in common.
@Loop struct DownloadTerms {
  let trigger: Job.Trigger
  let limits: Limits
  let services: Services
  /// Comes before the number of whatever was tried for this job, or beside it.
  let start = FetchNumber.next()

  /// For a URL that the user did not give. It has to be closed.
  func fetcher(forLink fetch: Fetch, of source: ConfiguredSource, bodyLimit: Int) async throws
    -> SourceFetcher
  {
    let fetcher = try await SourceFetcher(
      source, trigger: trigger, bodyLimit: bodyLimit, isForLinks: true, services: services)
    fetcher.session.checkPermission = { [policy = fetcher.session.policy] url in
      try await services.robots.check(url, for: fetch, policy: policy, since: start)
    }
    return fetcher
  }
}

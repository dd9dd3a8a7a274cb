import SyncCLI
import SyncCore
import SyncEngine

/// `syncworker check`.
@Sendable func check(_ invocation: Invocation) throws -> ExitCode {
  let setup = try Setup(invocation, log: invocation.log(from: .notice))
  let config = setup.config
  if !invocation.has(.quiet) {
    try Terminal.print(lines: overview(of: config, database: setup.location.path))
  }
  let problems = config.sources.compactMap(\.missingSecret)
  for advice in config.advice { setup.log.notice(advice) }
  for problem in problems { setup.log.error(problem) }
  return problems.isEmpty ? .done : .failed
}

private func overview(of config: Config, database: String) -> [Line] {
  let files = [
    ["config", config.path ?? "none; these are the defaults"],
    ["database", database],
  ]
  let headings = ["LIST", "TYPE", "EVERY", "STALE AFTER", "EXPIRES AFTER"]
  var lines = TextLayout.table([], files) + [""]
  lines += TextLayout.table(headings, config.sources.flatMap(rows(of:)))
  let quotas = config.sources.filter { $0.missingSecret == nil }.compactMap { source in
    source.quotaForecast.map { Line("\(source.name): \($0.summary)") }
  }
  return quotas.isEmpty ? lines : lines + [""] + quotas
}

private func rows(of source: ConfiguredSource) -> [[String]] {
  let schedule = source.schedule
  let interval = source.quotaForecast?.interval ?? schedule.every
  let times = [interval, schedule.timeUntilStale(atInterval: interval), schedule.maxAge]
  return source.lists.map { [$0.name, source.traits.type] + times.map(\.brief) }
}

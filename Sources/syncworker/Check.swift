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
  var headings = ["LIST", "TYPE", "EVERY", "STALE AFTER", "EXPIRES AFTER"]
  if config.sources.contains(where: { $0.keep != nil }) { headings.append("KEEPS") }
  var lines = TextLayout.table([], files) + [""]
  lines += TextLayout.table(headings, config.sources.flatMap(rows(of:)))
  let filters = config.lists.filter { !$0.source.traits.fetches }.map { filter in
    "\(filter.name): made of \(config.listsFetched(for: filter).map(\.name).enumeration)"
  }
  let quotas = config.sources.filter { $0.missingSecret == nil }.compactMap { source in
    source.quotaForecast.map { "\(source.name): \($0.summary)" }
  }
  let hosts = config.spacedHosts.map { rule, lists in
    let names = lists.map(\.name).enumeration.nonEmpty ?? "no list"
    return "\(rule.name): a request every \(rule.interval.exact) at most, for \(names)"
  }
  let costs = config.sources.flatMap { source in source.notes.map { "\(source.name): \($0)" } }
  let notes = (filters + costs + quotas + hosts).map { Line($0) }
  return notes.isEmpty ? lines : lines + [""] + notes
}

private func rows(of source: ConfiguredSource) -> [[String]] {
  guard source.traits.fetches else { return [[source.name, source.traits.type, "-", "-", "-"]] }
  let schedule = source.schedule
  let interval = source.quotaForecast?.interval ?? schedule.every
  let times = [interval, schedule.timeUntilStale(atInterval: interval)].map(\.brief)
  let ends = [schedule.maxAge.brief, source.keep?.brief ?? ""]
  return source.lists.map { list in
    let mark = list.followsRhythm ? "about " : ""
    return [list.name, source.traits.type] + times.map { mark + $0 } + ends
  }
}

import SyncCLI
import SyncCore
import SyncEngine

/// `syncworker check`.
@Sendable func check(_ invocation: Invocation) throws -> ExitCode {
  let setup = try Setup(invocation, log: invocation.log(from: .notice))
  let config = setup.config
  let rows = config.sources.flatMap { source in
    let schedule = source.schedule
    let interval =
      schedule.every
      * (source.source.quota?.isNotModifiedFree == false ? source.pacing?.stretch ?? 1 : 1)
    let times = [interval, schedule.staleAfter ?? interval * 2, schedule.maxAge].map(\.brief)
    return source.lists.map { [$0.name, source.traits.type] + times }
  }
  var lines = TextLayout.table(
    [],
    [
      ["config", config.path ?? "none; these are the defaults"], ["database", setup.location.path],
    ])
  lines += [""] + TextLayout.table(["LIST", "TYPE", "EVERY", "STALE AFTER", "EXPIRES AFTER"], rows)
  let quotas = config.sources.filter { $0.source.quota != nil && $0.missingSecret == nil }.map {
    source in
    source.pacing.map {
      "\(source.name): about \($0.dailyCost) quota units a day, of \($0.dailyLimit)"
    }
      ?? "\(source.name): no API key, so feeds and oEmbed are used, at no quota"
  }
  if !invocation.has(.quiet) {
    try Terminal.print(lines: lines + (quotas.isEmpty ? [] : [""] + quotas.map { Line($0) }))
  }
  let missing = config.sources.compactMap(\.missingSecret)
  for advice in config.advice { setup.log.notice(advice) }
  for problem in missing { setup.log.error(problem) }
  return missing.isEmpty ? .done : .failed
}

import FoundationEssentials
import SyncCLI
import SyncCache
import SyncCore

// The commands that talk to the worker, or wait for it.
extension Query {
  func ask(_ request: WorkerRequest) throws -> ExitCode {
    let timeout = try invocation.duration(.timeout)
    try cache.unlessDamaged { () -> Void in
      if request.kind == .entry {
        try requireSource(request.name)
      } else {
        try lists(named: request.name, exactly: request.kind == .more)
      }
    }
    let waits = invocation.has(.wait) || timeout != nil
    if waits {
      try WorkQueue().wait { try await cache.perform(request, timeout: timeout ?? .seconds(30)) }
    } else {
      try cache.submit(request)
    }
    let worker = cache.workerState
    let text =
      waits
      ? "done"
      : worker == .daemon ? "queued" : "queued for the worker's next run; no daemon is listening"
    return try print(
      json: ["state": waits ? "done" : "queued", "worker": worker.rawValue], text: [Line(text)])
  }

  func watch() throws -> ExitCode {
    let name = invocation.argument(0)
    let revision = try lists(named: name, exactly: true).first?.revision ?? 0
    let start = try cache.uncountedList(name, page: nil)
    let changes = cache.changes(of: name, since: start)
    try announce(
      name, revision: start?.list.revision ?? revision, count: start?.entries.count ?? 0, new: 0)
    Terminal.exitWhenOutputCloses()
    return try WorkQueue().wait {
      var last = start
      // While the list is gone, as during a rebuild, there is nothing to say.
      for try await change in changes {
        guard let page = change.page else { continue }
        try announce(
          name, revision: page.list.revision, count: page.entries.count,
          new: page.newEntryCount(against: last))
        last = page
      }
      return .done
    }
  }

  private func announce(_ name: String, revision: Int, count: Int, new: Int) throws {
    try print(
      json: ["list": name, "revision": revision, "new_entries": new],
      text: [
        "\(Date().timestamp) \(name): revision \(revision), \(count.counting("entry", "entries")), \(new) new"
      ])
  }
}

import SyncCLI

/// The command table of `syncquery`.
enum Commands {
  static let program = Program(
    name: "syncquery", summary: "read the cache that syncworker keeps",
    options: [.database, .json],
    commands: [
      command("lists", .none, "Show every list, with its state and age.", example: "lists --json") {
        try $0.lists()
      },
      command(
        "list", .fixed(["NAME"]), "Show a list's entries.", example: "list hn/top --limit 10",
        [.limit, .page]
      ) {
        try $0.list()
      },
      command(
        "show", .fixed(["SOURCE", "ID"]),
        "Show one entry, and a story's comments. An ID is an item's number, user:NAME, a video's id or channel:UC...",
        example: "show hn 8863"
      ) { try $0.show() },
      command(
        "search", .words, "Find the entries that hold all of the words.",
        example: "search sqlite wal", [.limit]
      ) { try $0.search() },
      command(
        "image", .fixed(["URL"]), "Write a saved image's bytes.",
        example: "image https://example.com/a.png > a.png"
      ) { try $0.image() },
      command(
        "status", .none, "Show whether it is all working: lists, sizes, hit rates and quota.",
        example: "status"
      ) {
        try $0.status()
      },
      command(
        "health", .names,
        "Exit 1 if a list is stale, expired or was never loaded. A NAME is a list or a whole source.",
        example: "health hn"
      ) {
        try $0.health()
      },
      command(
        "metrics", .none, "Print metrics in the Prometheus text format.",
        example: "metrics > /var/lib/prometheus/node-exporter/syncworker.prom"
      ) { try $0.metrics() },
      command(
        "refresh", .fixed(["NAME"]), "Ask the worker to refresh a list or a source.",
        example: "refresh hn/top --wait",
        [.wait, .timeout]
      ) {
        try $0.ask(.refresh($0.invocation.argument(0)))
      },
      command(
        "more", .fixed(["LIST"]), "Ask the worker for a list's next page.",
        example: "more hn/top --wait",
        [.wait, .timeout]
      ) {
        try $0.ask(.more($0.invocation.argument(0)))
      },
      command(
        "fetch", .fixed(["SOURCE", "ID"]), "Ask the worker for one entry.",
        example: "fetch hn user:pg --wait",
        [.wait, .timeout]
      ) {
        try $0.ask(.entry(source: $0.invocation.argument(0), id: $0.invocation.argument(1)))
      },
      command(
        "watch", .fixed(["LIST"]), "Print a line for each change to a list, as it is committed.",
        example: "watch hn/top --json"
      ) {
        try $0.watch()
      },
    ],
    variables: ["SYNCWORKER_DATABASE": "The cache file, unless --database is given."])

  private static func command(
    _ name: String, _ operands: Command.Operands, _ summary: String, example: String,
    _ options: [Option] = [],
    run: @escaping @Sendable (Query) throws -> ExitCode
  ) -> Command {
    Command(name, operands, summary, example: example, options: options) { invocation in
      let query = try Query(invocation)
      defer { query.cache.reportReads() }
      return try run(query)
    }
  }
}

extension Option {
  static let database = Option(
    "database", value: "FILE",
    "The cache. The default is the first that exists of ~/.cache/syncworker/cache.db and /var/cache/syncworker/cache.db."
  )
  static let json = Option("json", "Print JSON.")
  static let limit = Option("limit", value: "N", "Show at most this many entries.")
  static let page = Option("page", value: "N", "Show only this page, counted from 1.")
  static let wait = Option("wait", "Wait for the result.")
  static let timeout = Option(
    "timeout", value: "DURATION",
    "How long to wait. The default is 30s; the request then stays queued.")
}

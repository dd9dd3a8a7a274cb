import SyncCLI
import SyncCore
import SyncPresent

/// The command table of `syncquery`.
enum Commands {
  static let program = Program(
    name: "syncquery",
    summary: "read the cache that syncworker keeps",
    options: [.database, .json],
    commands: reading + monitoring + requesting + [serve],
    variables: ["SYNCWORKER_DATABASE": "The cache file, unless --database is given."])

  private static let reading = [
    command(
      "lists", .none,
      "Show every list, with its state and age.",
      example: "lists --json",
      run: { try $0.lists() }),
    command(
      "list", .fixed(["LIST"]),
      "Show a list's entries.",
      example: "list hn/top --limit 10",
      options: [.limit, .page, .atom],
      run: { try $0.list() }),
    command(
      "new", .fixed(["LIST"]),
      """
      Print each entry once. These are the ones that have arrived on a list since the last call \
      with the same cursor file, or at first those that are on it.
      """,
      example: "new hn/top --cursor ~/.top.cursor",
      options: [.cursor, .after, .fromNow, .follow, .exec],
      run: { try $0.new() }),
    command(
      "show", .fixed(["SOURCE", "ID"]),
      """
      Show one entry, with its article and its comments. An ID is an item's number, user:NAME, a \
      video's id or channel:UC...
      """,
      example: "show hn 8863",
      run: { try $0.show() }),
    command(
      "search", .words,
      "Find the entries that hold all of the words, or whose article or a comment does.",
      example: "search sqlite wal",
      options: [.limit],
      run: { try $0.search() }),
    command(
      "image", .fixed(["URL"]),
      "Write a saved image's bytes.",
      example: "image https://example.com/a.png > a.png",
      run: { try $0.image() }),
    command(
      "body", .fixed(["URL"]),
      """
      Write the body of the latest saved response for a URL. Give the URL with REDACTED for a \
      password or a key, as the cache shows it.
      """,
      example: "body https://example.com/rates.csv",
      run: { try $0.body() }),
  ]

  private static let monitoring = [
    command(
      "status", .none,
      "Show whether it is all working: lists, sizes, hit rates and quota.",
      example: "status",
      run: { try $0.status() }),
    command(
      "health", .names,
      """
      Exit 1 if a list is stale, expired or was never loaded. A NAME is a list or a whole source.
      """,
      example: "health hn",
      run: { try $0.health() }),
    command(
      "metrics", .none,
      "Print metrics in the Prometheus text format.",
      example: "metrics > /var/lib/prometheus/node-exporter/syncworker.prom",
      run: { try $0.metrics() }),
  ]

  private static let requesting = [
    command(
      "refresh", .fixed(["NAME"]),
      "Ask the worker to refresh a list or a source.",
      example: "refresh hn/top --wait",
      options: [.wait, .timeout],
      run: { try $0.refresh() }),
    command(
      "more", .fixed(["LIST"]),
      "Ask the worker for a list's next page.",
      example: "more hn/top --wait",
      options: [.wait, .timeout],
      run: { try $0.more() }),
    command(
      "fetch", .fixed(["SOURCE", "ID"]),
      "Ask the worker for one entry, and for its article if its source has `articles`.",
      example: "fetch hn user:pg --wait",
      options: [.wait, .timeout],
      run: { try $0.fetch() }),
    command(
      "watch", .fixed(["LIST"]),
      "Print a line for each change to a list, as it is committed.",
      example: "watch hn/top --json",
      run: { try $0.watch() }),
  ]

  private static let serve = command(
    "serve", .none,
    "Serve the cache as a web page and as JSON, and print the address to open.",
    example: "serve --listen 127.0.0.1:8377",
    options: [.listen, .tokenFile, .noToken, .host],
    run: { try $0.serve() })

  private static func command(
    _ name: String,
    _ operands: Command.Operands,
    _ summary: String,
    example: String,
    options: [Option] = [],
    run: @escaping @Sendable (Query) throws -> ExitCode
  ) -> Command {
    Command(name, operands, summary, example: example, options: options) { invocation in
      let query = try Query(invocation)
      defer { query.cache.reportReads() }
      do {
        return try run(query)
      } catch let absence as Absence {
        throw Failure(.missing, absence.description)
      }
    }
  }
}

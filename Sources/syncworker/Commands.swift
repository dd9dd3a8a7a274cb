import SyncCLI

/// The command table of `syncworker`.
enum Commands {
  static let program = Program(
    name: "syncworker",
    summary: "keep Hacker News, YouTube, feeds and URLs fresh in one SQLite file",
    options: [.config, .database, .quiet, .verbose, .logFormat],
    commands: [
      Command(
        "once", .names,
        """
        Refresh now, due or not. A NAME is a list or a whole source; the default is all. This also \
        answers readers' requests, prunes, and prints a summary. Beside a running worker, it asks \
        that one and waits.
        """, example: "once hn/top", options: [.due], run: Once.run),
      Command(
        "run", .none, "Run as a daemon. SIGHUP reloads the config; SIGTERM and SIGINT stop it.",
        example: "run --config ~/dashboard.json --log-format json", run: runDaemon),
      Command(
        "try", .fixed(["URL|NAME"]),
        """
        See what an address or a configured source gives, without touching the cache. For the URL \
        of a feed, a web page, a JSON API or something on YouTube, it prints a config, and shows \
        the first entries on standard error.
        """, example: "try https://example.com/blog", options: [.header],
        run: Try.run),
      Command(
        "get", .fixed(["URL"]),
        """
        Print a URL's body, through the HTTP cache. If the origin is down, a saved copy is served \
        with a warning. The exit code is 1 for a status of 400 or more.
        """, example: "get -H 'Accept: application/json' https://example.com/api",
        options: [.header, .include, .refresh, .offline, .noFollow], run: Get.run),
      Command(
        "prune", .none, "Apply the limits now, and delete what a shorter `keep` has hidden.",
        example: "prune", run: prune),
      Command(
        "clear", .names,
        """
        Forget lists, sources or URLs, or else everything. Without a NAME it also releases the \
        cache from its config. Quota that is spent and pauses that servers have asked for stay.
        """, example: "clear hn/new", run: clear),
      Command(
        "check", .none,
        "Check the config, and print its lists, schedule and quota cost. It uses no network.",
        example: "check --config ~/dashboard.json", run: check),
      Command(
        "snapshot", .fixed(["FILE"]), "Write a consistent copy of the cache as a single file.",
        example: "snapshot /srv/export/cache.db", run: snapshot),
    ],
    variables: [
      "SYNCWORKER_CONFIG": "The config file, unless --config is given.",
      "SYNCWORKER_DATABASE": "The cache file, unless --database is given.",
      "YOUTUBE_API_KEY": "The key for youtube sources that name none.",
      "http_proxy, https_proxy, all_proxy, no_proxy": "Proxies, as for curl.",
      "CURL_CA_BUNDLE, SSL_CERT_FILE, SSL_CERT_DIR": "The certificate authorities to trust.",
    ])
}

extension Option {
  static let config = Option(
    "config", value: "FILE",
    """
    The config. The default is the first of ~/.config/syncworker/config.json and \
    /etc/syncworker/config.json.
    """)
  static let database = Option(
    "database", value: "FILE",
    "The cache. The default is the config's, or else ~/.cache/syncworker/cache.db.")
  static let due = Option(
    "due", "For cron: refresh only what is due, and print nothing on success.")
  static let header = Option(
    "header", short: "H", value: "'Name: value'", "Send a header. May be repeated.")
  static let include = Option("include", short: "i", "Print the status line and the headers first.")
  static let refresh = Option("refresh", "Ask the origin even if the saved copy is fresh.")
  static let offline = Option("offline", "Serve a saved copy or nothing.")
  static let noFollow = Option("no-follow", "Print a redirect rather than follow it.")
}

import SyncCLI

extension Option {
  static let database = Option(
    "database", value: "FILE",
    """
    The cache. The default is the first that exists of ~/.cache/syncworker/cache.db and \
    /var/cache/syncworker/cache.db.
    """)
  static let json = Option("json", "Print JSON.")
  static let limit = Option("limit", value: "N", "Show at most this many entries.")
  static let page = Option("page", value: "N", "Show only this page, counted from 1.")
  static let atom = Option("atom", "Print an Atom feed.")
  static let cursor = Option(
    "cursor", value: "FILE", "Remember in this file what has been printed.")
  static let after = Option(
    "after", value: "SEQ", "Print what has arrived after this number, and use no file.")
  static let follow = Option("follow", "Keep waiting, and print each entry as it arrives.")
  static let exec = Option(
    "exec", value: "COMMAND",
    """
    Run this shell command for each entry, with its JSON on standard input and $SYNCWORKER_TITLE, \
    $SYNCWORKER_URL and so on. The cursor passes an entry only when the command exits 0.
    """)
  static let fromNow = Option(
    "from-now", "If there is no cursor yet, skip what is on the list, and start at the present.")

  static let wait = Option("wait", "Wait for the result.")
  static let timeout = Option(
    "timeout", value: "DURATION",
    "How long to wait. The default is 30s; the request then stays queued.")
  static let listen = Option(
    "listen", value: "ADDRESS",
    "Where to listen. The default is 127.0.0.1:8377, and port 0 takes a free one.")
  static let tokenFile = Option(
    "token-file", value: "FILE",
    "Read the token from this file, and never print it. The default is a random one.")
  static let noToken = Option("no-token", "Let in anyone who can connect.")
  static let host = Option(
    "host", value: "NAME",
    "With --no-token: a name that the server is reached by, other than localhost. Repeatable.")
}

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
  static let cursor = Option(
    "cursor", value: "FILE", "Remember in this file what has been printed.")
  static let after = Option(
    "after", value: "SEQ", "Print what has arrived after this number, and use no file.")
  static let follow = Option("follow", "Keep waiting, and print each entry as it arrives.")
  static let wait = Option("wait", "Wait for the result.")
  static let timeout = Option(
    "timeout", value: "DURATION",
    "How long to wait. The default is 30s; the request then stays queued.")
}

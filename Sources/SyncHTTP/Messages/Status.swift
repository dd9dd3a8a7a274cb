/// The status codes that get a treatment of their own.
enum Status {
  static let ok = 200
  static let partialContent = 206
  static let notModified = 304
  static let requestTimeout = 408
  static let tooManyRequests = 429

  static let temporaryRedirects = [302, 303, 307]
  static let permanentRedirects = [301, 308]

  static func isFinal(_ status: Int) -> Bool { status >= 200 }
  static func isSuccess(_ status: Int) -> Bool { (200..<300).contains(status) }
  static func isRedirection(_ status: Int) -> Bool { (300..<400).contains(status) }
  static func isServerError(_ status: Int) -> Bool { status >= 500 }
}

import SyncHTTP
import Testing

extension Request {
  init(_ url: String, bodyLimit: Int = 100_000) throws {
    self.init(url: try #require(WebURL(url)), timeout: .seconds(30), bodyLimit: bodyLimit)
  }
}

/// Why a request gets an error.
struct Refusal: Error {
  let status: Reply.Status
  let message: String
  let headers: [String: String]

  init(_ status: Reply.Status, _ message: String, headers: [String: String] = [:]) {
    self.status = status
    self.message = message
    self.headers = headers
  }
}

/// A response that has arrived whole. Its body may still be in a spool's file, so that its taker
/// can wait until there is memory for it.
package struct Arrival: Sendable {
  let transfer: Transfer

  package var status: Int { transfer.status }
  package var bodySize: Int { transfer.body?.buffer.count ?? 0 }

  /// What the body has beyond `bodyLimit` is dropped.
  package consuming func response(bodyLimit: Int = .max) throws -> Response {
    try transfer.response(bodyLimit: bodyLimit)
  }
}

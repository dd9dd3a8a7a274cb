import Dispatch
import Glibc

/// Handles some signals on a queue of their own, for as long as this is kept.
final class Signals {
  private let sources: [any DispatchSourceSignal]

  init(_ numbers: [Int32], handler: @escaping @Sendable (Int32) -> Void) {
    let queue = DispatchQueue(label: "syncworker.signals")
    sources = numbers.map { number in
      signal(number, SIG_IGN)
      let source = DispatchSource.makeSignalSource(signal: number, queue: queue)
      source.setEventHandler { handler(number) }
      source.resume()
      return source
    }
  }

  deinit { for source in sources { source.cancel() } }
}

import Synchronization

extension Mutex where Value: Sendable {
  package var current: Value { withLock { $0 } }
}

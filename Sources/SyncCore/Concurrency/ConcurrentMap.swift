extension Array where Element: Sendable {
  /// Transforms up to `width` elements at a time, first elements first, and keeps their order.
  /// The first error cancels the rest.
  @inlinable package func concurrentMap<Output: Sendable>(
    width: Int, _ transform: @escaping @Sendable (Element) async throws -> Output
  ) async throws -> [Output] {
    let remaining = Locked(indices)
    let outputs = Locked([Output?](repeating: nil, count: count))
    try await withThrowingDiscardingTaskGroup { group in
      for _ in 0..<Swift.min(count, Swift.max(width, 1)) {
        group.addTask {
          while let index = remaining.withLock({ $0.popFirst() }) {
            try Task.checkCancellation()
            let output = try await transform(self[index])
            outputs.withLock { $0[index] = .some(output) }
          }
        }
      }
    }
    return outputs.withLock { exchange(&$0, with: []) }.compactMap { $0 }
  }
}

extension Result where Failure == any Error {
  @inlinable package init(awaiting body: () async throws -> Success) async {
    do { self = .success(try await body()) } catch { self = .failure(error) }
  }

  package var failure: SyncCore.Failure? {
    if case .failure(let error) = self { SyncCore.Failure(error) } else { nil }
  }
}

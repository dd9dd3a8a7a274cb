import Synchronization

extension Array where Element: Sendable {
  /// Transforms up to `width` elements at a time on the caller's actor, first elements first, and
  /// keeps their order. The first error cancels the rest.
  @inlinable package func concurrentMap<Output: Sendable>(
    width: Int, isolation: isolated (any Actor)? = #isolation,
    _ transform: @escaping @Sendable (Element) async throws -> Output
  ) async throws -> [Output] {
    let mapping = Mapping(self, transform)
    try await withThrowingDiscardingTaskGroup { group in
      for _ in 0..<Swift.min(count, Swift.max(width, 1)) {
        group.addTask { try await mapping.work(isolation: isolation) }
      }
    }
    return mapping.takeOutputs()
  }
}

@usableFromInline final class Mapping<Input: Sendable, Output: Sendable>: Sendable {
  @usableFromInline let inputs: [Input]
  @usableFromInline let transform: @Sendable (Input) async throws -> Output
  @usableFromInline let remaining: Mutex<Range<Int>>
  @usableFromInline let outputs: Mutex<[Output?]>

  @inlinable init(
    _ inputs: [Input], _ transform: @escaping @Sendable (Input) async throws -> Output
  ) {
    self.inputs = inputs
    self.transform = transform
    remaining = Mutex(inputs.indices)
    outputs = Mutex([Output?](repeating: nil, count: inputs.count))
  }

  /// Transforms one input after another, until none is left.
  @inlinable func work(isolation: isolated (any Actor)?) async throws {
    while let index = remaining.withLock({ $0.popFirst() }) {
      try Task.checkCancellation()
      let output = try await transform(inputs[index])
      outputs.withLock { $0[index] = .some(output) }
    }
  }

  @inlinable func takeOutputs() -> [Output] {
    outputs.withLock { exchange(&$0, with: []) }.compactMap { $0 }
  }
}

extension Result where Failure == any Error {
  @inlinable package init(
    awaiting body: () async throws -> Success
  ) async {
    do {
      self = .success(try await body())
    } catch {
      self = .failure(error)
    }
  }

  /// Nil after a failure.
  package var success: Success? {
    if case .success(let value) = self { value } else { nil }
  }

  package var failure: SyncCore.Failure? {
    if case .failure(let error) = self { SyncCore.Failure(error) } else { nil }
  }
}

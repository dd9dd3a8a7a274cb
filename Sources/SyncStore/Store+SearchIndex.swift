// Keeping the search index small.
extension Store {
  /// Takes all that is left of removed words out of the index.
  package func mergeSearchIndex() async throws {
    let removedBytes = try await read { try $0.searchIndex.removedBytes }
    var hasBegun = false
    while !hasBegun {
      let begun: Void? = try await step { tables, stride in
        let index = tables.searchIndex
        try index.isWornOut ? index.restart() : index.startFullMerge(pages: stride.pages)
      }
      hasBegun = begun != nil
    }
    try await finishMerges()
    try await indexBacklog()
    try await write(makesRoom: true) {
      try $0.settings.add(-removedBytes, to: .bytesRemovedFromIndex)
    }
  }

  /// There is one only while the index is being made anew.
  package func indexBacklog() async throws {
    try await writeInSteps(read { try $0.searchIndex.backlog() }, size: \.size) { tables, rows in
      try tables.searchIndex.indexBacklog(rows.map(\.key))
      return rows.count
    }
  }

  func finishMerges() async throws {
    var mayHaveMore = true
    while mayHaveMore {
      mayHaveMore = try await step { try $0.searchIndex.merge(pages: $1.pages) } ?? true
    }
  }
}

// Keeping the search index small.
extension Store {
  /// Takes all that is left of removed words out of the index.
  package func mergeSearchIndex() async throws {
    let removedBytes = try await read { try $0.searchIndex.removedBytes }
    try await mergeInSteps { index, pages in
      try index.isBetterMadeAnew ? index.restart() : index.startFullMerge(pages: pages)
      return false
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
    }
  }

  func finishMerges() async throws {
    try await mergeInSteps { index, pages in try index.merge(pages: pages) }
  }

  /// Repeats `body` while it returns true.
  private func mergeInSteps(_ body: (SearchIndex, _ pages: Int) throws -> Bool) async throws {
    var hasMore = true
    while hasMore {
      // FTS5 counts only the pages that it writes. Where all words were removed, it drops any
      // number in one step, for which the room of their entries has to do.
      hasMore = try await step(gainingRoomBy: releaseFreePages) { tables, stride in
        try body(tables.searchIndex, stride.pages)
      }
    }
  }
}

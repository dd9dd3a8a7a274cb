import SyncCore

/// One list that is made of other sources' lists.
package struct FilterSource: Source {
  package static let traits = SourceTraits(
    type: "filter", keys: ["from", "where", "order_by", "limit", "unique"], fetches: false)

  package let lists: [ListDefinition]

  package init(_ config: ConfigValue) throws {
    let names = try config["from"].elements()?.compactMap(FilterRecipe.Text.init) ?? []
    guard !names.isEmpty else {
      throw config["from"].mistake(#"name the lists, filters or sources, as in ["hn/top"]"#)
    }
    let recipe = FilterRecipe(
      from: names,
      condition: try FilterRecipe.Text(config["where"]),
      order: try FilterRecipe.Text(config["order_by"]),
      limit: try config["limit"].int(in: 1...1_000_000_000),
      isUnique: try config["unique"].bool() ?? true)
    let rule: JSON = [
      "where": recipe.condition?.value, "order_by": recipe.order?.value, "limit": recipe.limit,
      "unique": recipe.isUnique,
    ]
    lists = [
      ListDefinition(
        key: "", signature: config.json.text, requests: rule.text, making: .filtered(recipe))
    ]
  }

  package func load(_ request: ListRequest, through fetcher: any Fetcher) async throws -> Batch? {
    throw Failure(.usage, "a filter fetches nothing")
  }
}

import SyncSources

/// A list under its full name.
package final class ConfiguredList: Sendable {
  package let name: String
  package let source: ConfiguredSource
  let definition: ListDefinition

  init(_ definition: ListDefinition, of source: ConfiguredSource) {
    name = source.name(ofList: definition.key)
    self.source = source
    self.definition = definition
  }

  var isMerged: Bool { definition.memberKeys != nil }

  /// The lists that this one is merged from; nil if it is fetched.
  var memberNames: [String]? { definition.memberKeys?.map(source.name(ofList:)) }
}

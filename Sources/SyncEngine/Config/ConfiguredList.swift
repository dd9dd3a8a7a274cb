import SyncSources
import SyncStore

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

  package var kind: ListTable.Kind {
    switch definition.making {
    case .fetched: .fetched
    case .newest: .builtInFilter
    case .filtered: .usersFilter
    }
  }
}

import SyncHTTP
import SyncSources
import SyncStore

/// A list under its full name.
package final class ConfiguredList: Sendable {
  package let name: String
  package let source: ConfiguredSource
  let definition: ListDefinition
  /// The rule whose turn it has to wait for, and the URL that falls under it.
  let spacedHost: (rule: HostRules.Rule, url: WebURL)?

  init(_ definition: ListDefinition, of source: ConfiguredSource) {
    name = source.name(ofList: definition.key)
    self.source = source
    self.definition = definition
    spacedHost = Self.spacedHost(of: definition, under: source.hosts)
  }

  private static func spacedHost(of list: ListDefinition, under hosts: HostRules) -> (
    rule: HostRules.Rule, url: WebURL
  )? {
    guard !hosts.all.isEmpty else { return nil }
    for url in list.firstURLs ?? [list.configuredURL].compactMap(\.self) {
      if let rule = hosts.rule(for: url) { return (rule, url) }
    }
    return nil
  }

  package var followsRhythm: Bool { definition.hasRhythm && source.allowsRhythms }

  package var isFilter: Bool {
    if case .fetched = definition.making { false } else { true }
  }
}

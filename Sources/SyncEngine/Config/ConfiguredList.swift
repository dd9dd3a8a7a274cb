import SyncSources
import SyncStore

/// A list under its full name.
package final class ConfiguredList: Sendable {
  /// The host whose turn it has to wait for.
  struct Spacing: Sendable, Hashable {
    let rule: HostRules.Rule
    let origin: String
  }

  package let name: String
  package let source: ConfiguredSource
  let definition: ListDefinition
  let spacing: Spacing?

  init(_ definition: ListDefinition, of source: ConfiguredSource) {
    name = source.name(ofList: definition.key)
    self.source = source
    self.definition = definition
    spacing = Self.spacing(of: definition, under: source.hosts)
  }

  private static func spacing(of list: ListDefinition, under hosts: HostRules) -> Spacing? {
    guard !hosts.all.isEmpty else { return nil }
    for url in list.firstURLs ?? [list.configuredURL].compactMap(\.self) {
      if let rule = hosts.rule(for: url) { return Spacing(rule: rule, origin: url.origin) }
    }
    return nil
  }

  package var isFilter: Bool {
    if case .fetched = definition.making { false } else { true }
  }
}

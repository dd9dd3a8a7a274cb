import SyncCore
import SyncHTTP

/// The config's `each`: where an item has its details.
struct DetailTemplate: Sendable {
  /// An address, and what tells it from the other items' without holding a secret of the config.
  struct Link: Sendable {
    let url: WebURL
    let values: Checksum
  }

  /// It stands for the values when the template itself is looked at.
  private static let blank = "each-value"

  /// The secrets that the template spells out.
  let secrets: [String]
  /// Nowhere, unless it names the one origin that all of its URLs have.
  let origin: WebURL
  private let template: JSONTemplate
  private let firstSteps: [String]
  private let randomParts: [String]

  /// Nil if the key is absent.
  init?(_ config: ConfigValue) throws {
    if let text = try config.string(), JSONTemplate(parsing: text, as: .url) == nil,
      text.isWebAddress
    {
      throw config.mistake("expected a URL with a value of the item in it, such as {/id}")
    }
    guard let template = try config.template(as: .url) else { return nil }
    self.template = template
    firstSteps = template.pointers.compactMap(\.steps.first)
    let example = template.exampleURL(Self.blank)
    let isFixed = example?.origin == template.exampleURL("a")?.origin
    origin = (isFixed ? example?.resolving("/") : nil) ?? .nowhere
    secrets = example?.credentials.filter { !$0.contains(Self.blank) } ?? []
    randomParts = example.map { RandomParts.all(inURL: $0.text) } ?? []
    config.context.secrets += secrets
    config.context.randomParts += randomParts
    if !secrets.isEmpty { config.context.hasCredential = true }
  }

  /// Nil if the item lacks a value for it. `page` is the URL of the document that has the item.
  func link(for item: JSONItem, on page: WebURL?) -> Link? {
    let values = item.values(named: firstSteps)
    guard let text = template.value(given: { values[$0] })?.string?.trimmed,
      var url = page?.resolving(text) ?? WebURL(text)
    else { return nil }
    // An item's own id may look random too, and is no secret.
    url.isConfigured = (randomParts + (page?.randomParts ?? [])).contains { url.text.contains($0) }
    var checksum = Checksum()
    for pointer in template.pointers { checksum.add(values[pointer]?.text) }
    return Link(url: url, values: checksum)
  }
}

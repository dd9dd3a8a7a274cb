import SyncCore
import SyncFakeOrigin

/// A `filter` source.
package func filter(from names: String..., keys: JSON = [:]) -> JSON {
  (["type": "filter", "from": names] as JSON).merging(keys)
}

// Small JSON sources, whose items have their id for a title.
extension Sandbox {
  /// A source for the items at `/NAME`.
  package func api(_ name: String, _ keys: JSON = [:]) -> JSON { source("json", "/\(name)", keys) }

  /// Serves at `/NAME` an item for each word.
  package func offer(_ name: String, _ ids: String) {
    offer(name, ids.words.map { item($0) })
  }

  package func offer(_ name: String, _ items: [JSON]) {
    origin.serve("/\(name)", items.json.text)
  }

  package func fail(_ name: String) {
    origin.route("/\(name)", reply: Reply("", status: 500))
  }
}

package func item(_ id: String, _ members: JSON = [:]) -> JSON {
  (["id": id, "title": id] as JSON).merging(members)
}

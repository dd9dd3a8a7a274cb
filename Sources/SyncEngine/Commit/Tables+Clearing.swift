import SyncCore
import SyncHTTP
import SyncStore

// Forgetting on purpose. Quota that is spent and pauses that servers have asked for always stay.
extension Tables {
  /// Forgets everything, and releases the database from its config.
  func clearAll() throws {
    for source in try sources.names() {
      try clear(source: source)
    }
    try responses.deleteAll()
    try settings.setOwningConfig(nil)
  }

  /// Forgets a source, a list or a URL's responses.
  func clear(_ name: String) throws {
    let sourceNames = try sources.names()
    let allLists = try lists.all()
    if sourceNames.contains(name) {
      try clear(source: name)
    } else if let list = allLists.first(where: { $0.name == name }) {
      try clear(list: name, of: list.source)
    } else if let url = WebURL(name) {
      try clear(url, typedAs: name)
    } else {
      throw Failure.unknownName(name, among: sourceNames + allLists.map(\.name))
    }
  }

  func clear(source: String) throws {
    try pauses.liftOwn(earnedBy: source)
    for list in try lists.names(ofSource: source) {
      try clear(list: list, of: source)
    }
    try entries.deleteAll(of: source)
    try responses.deleteAll(of: source)
    try sources.forgetCredentials(of: source)
    try settings.schedulePruning()
  }

  /// Returns a list to never having been loaded, and deletes the entries that were only on it. The
  /// merged lists that showed one of those are reset too.
  func clear(list name: String, of source: String) throws {
    let key = try lists.state(of: name).key
    let ownEntries = try listings.entries(onlyOn: key)
    try lists.reset(key)
    for entry in ownEntries {
      for merged in try listings.lists(showing: entry) {
        try lists.reset(merged)
      }
      try entries.delete(entry)
    }
    try pauses.liftGone(earnedBy: source)
    try settings.schedulePruning()
  }

  private func clear(_ url: WebURL, typedAs text: String) throws {
    let forgotten = try responses.deleteAll(cacheKey: url.cacheKey, orShownAs: text)
    let lifted = try pauses.liftOwn(onURL: url.cacheKey)
    guard forgotten + lifted > 0 else {
      throw Failure(.missing, "nothing is saved for \(url.redacted)")
    }
    try settings.schedulePruning()
  }
}

import SyncCache
import SyncCore

/// Hands arrivals to the command of `syncquery new --exec`.
struct Notifier {
  /// The command has failed, and the entry is still to be handled.
  struct Refusal: Error, CustomStringConvertible {
    let seq: Int
    let description: String
  }

  /// The others may be long, and are only in the JSON.
  private static let shortColumns = [
    "list", "seq", "arrived_at", "source", "id", "kind", "title", "url", "author", "published_at",
    "image_url", "score", "comment_count", "first_seen_at", "refreshed_at",
  ]
  /// In bytes. The kernel would start no command with a huge variable.
  private static let longestValue = 4000

  let command: ShellCommand
  let environment: Environment

  /// The entry's text is only ever data to the shell.
  func handle(_ arrival: Arrival, on list: String) throws(Refusal) {
    let json = arrival.json(on: list)
    let variables = Self.shortColumns.reduce(environment) { variables, column in
      variables.setting("SYNCWORKER_" + column.uppercased(), to: Self.value(of: json[column]))
    }
    do {
      try command.run(input: json.bytes + "\n".utf8, environment: variables)
    } catch {
      let entry = (arrival.entry.title ?? arrival.entry.id).printableLine.shortened(to: 80)
      throw Refusal(seq: arrival.seq, description: "\(error) for \(entry.quoted)")
    }
  }

  /// Empty for an unknown value.
  private static func value(of json: JSON) -> String {
    var value = ""
    for scalar in (json.scalarText ?? "").unicodeScalars where scalar != "\0" {
      guard value.utf8.count + scalar.utf8.count <= longestValue else { break }
      value.unicodeScalars.append(scalar)
    }
    return value
  }
}

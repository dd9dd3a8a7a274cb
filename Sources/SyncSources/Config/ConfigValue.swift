import SyncCore
import SyncHTTP

/// What the values of one source share while they are read.
package final class ConfigContext {
  package let environment: Environment
  /// The folder of the config file, from which relative paths count.
  package let folder: String
  /// Every secret met so far, to be scrubbed from messages.
  package internal(set) var secrets: [String] = []
  /// Why a secret that the config names could not be had. That fails its source, not the whole config.
  package internal(set) var missingSecret: String?

  package init(environment: Environment, folder: String) {
    (self.environment, self.folder) = (environment, folder)
  }
}

/// A value in the config, with its path for error messages. Each accessor returns nil if the value is absent.
package struct ConfigValue {
  package let json: JSON
  package let context: ConfigContext
  private let basePath: String
  /// For an element of an array. There may be very many, so their paths are spelled out only on demand.
  private var index: Int?

  package init(_ json: JSON, path: String, context: ConfigContext) {
    (self.json, basePath, self.context) = (json, path, context)
  }

  package var path: String { index.map { "\(basePath)[\($0)]" } ?? basePath }

  package subscript(key: String) -> ConfigValue { child(key, json[key]) }

  package var isPresent: Bool { !json.isNull }

  package func mistake(_ problem: String) -> Failure {
    Failure(.usage, path.isEmpty ? problem : "\(path): \(problem)")
  }

  /// The members of an object in their order. With `allowed`, any other key is a mistake.
  @discardableResult
  package func members(allowed: [String]? = nil) throws -> [(key: String, value: ConfigValue)] {
    var seen = Set<String>()
    return try (expect("an object in braces", json.members) ?? []).map { member in
      let value = child(member.key, member.value)
      guard seen.insert(member.key).inserted else { throw value.mistake("this key is given twice") }
      if let allowed, !allowed.contains(member.key) {
        throw value.mistake("unknown key; \(member.key.suggestion(from: allowed))")
      }
      return (member.key, value)
    }
  }

  /// The elements of an array, without blank ones. A lone string counts as an array of one.
  package func elements() throws -> [ConfigValue]? {
    try expect("an array in brackets", json.string == nil ? json.array : [json])?.enumerated()
      .filter { $1.string?.trimmed.isEmpty != true }
      .map { index, json in
        var element = ConfigValue(json, path: path, context: context)
        element.index = index
        return element
      }
  }

  package func string() throws -> String? { try expect("a string in quotes", json.string)?.trimmed }

  package func bool() throws -> Bool? { try expect("true or false, without quotes", json.bool) }

  package func int(in range: ClosedRange<Int>) throws -> Int? {
    let number = json.int.flatMap { range ~= $0 ? $0 : nil }
    return try expect("a whole number from \(range.lowerBound) to \(range.upperBound)", number)
  }

  package func duration() throws -> Duration? {
    let duration = json.scalarText.flatMap(Duration.init(parsing:)).flatMap {
      $0 >= .seconds(1) ? $0 : nil
    }
    return try expect(
      "a duration of a second or more, such as \"90s\", \"5m\" or \"1h30m\"", duration)
  }

  package func byteCount() throws -> Int? {
    let size = json.scalarText.flatMap(ByteCount.parse).flatMap { $0 >= 1000 ? $0 : nil }
    return try expect("a size of 1KB or more, such as \"512KB\" or \"1.5 GiB\"", size)
  }

  /// One of some words, in any case.
  package func choice(of choices: [String]) throws -> String? {
    guard let word = try string() else { return nil }
    guard let choice = choices.first(where: word.equalsIgnoringCase) else {
      throw mistake("unknown value \(word.quoted); \(word.suggestion(from: choices))")
    }
    return choice
  }

  package func filePath() throws -> String? {
    try expect("a path", string()?.nonEmpty).map {
      context.environment.resolve($0, from: context.folder)
    }
  }

  /// Reads the file that this value names, and makes whatever `parse` throws a mistake in the config.
  package func file<Content>(_ parse: ([UInt8]) throws -> Content) throws -> Content? {
    guard let path = try filePath() else { return nil }
    let bytes: [UInt8]
    do { bytes = try File.read(userFile: path) } catch { throw mistake(error.description) }
    do { return try parse(bytes) } catch { throw mistake("\(path): \(error)") }
  }

  private func child(_ key: String, _ json: JSON) -> ConfigValue {
    ConfigValue(
      json, path: (path.isEmpty ? "" : path + ".") + key.shortened(to: 80), context: context)
  }

  /// The message leaves the value out, since it may be a secret in the wrong place.
  private func expect<Value>(_ expected: @autoclosure () -> String, _ value: Value?) throws
    -> Value?
  {
    guard isPresent, value == nil else { return value }
    throw mistake("expected \(expected())")
  }
}

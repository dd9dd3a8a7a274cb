import SyncCLI
import SyncCore

/// A family of Prometheus samples.
package struct Metric {
  struct Label {
    let name: String
    let value: String
  }

  struct Sample {
    var label: Label?
    let value: Int
  }

  private let name: String
  private let help: String
  private let samples: [Sample]

  init(_ name: String, help: String, samples: [Sample]) {
    self.name = "syncworker_" + name
    self.help = help
    self.samples = samples
  }

  init(_ name: String, help: String, value: Int) {
    self.init(name, help: help, samples: [Sample(value: value)])
  }

  package var lines: [Line] {
    guard !samples.isEmpty else { return [] }
    let type = name.hasSuffix("_total") ? "counter" : "gauge"
    var lines: [Line] = ["# HELP \(name) \(help)", "# TYPE \(name) \(type)"]
    for sample in samples {
      let label = sample.label?.text ?? ""
      lines.append("\(name)\(label) \(sample.value)")
    }
    return lines
  }

  package var json: [JSON] {
    samples.map { sample in
      let labels = sample.label?.json ?? .object([])
      return ["name": name, "labels": labels, "value": sample.value]
    }
  }
}

extension Metric.Label {
  /// As in `{list="hn/top"}`.
  fileprivate var text: String {
    // By scalars, since a quote and an accent after it would be one character.
    let scalars = value.printableLine.unicodeScalars
    let escaped = scalars.map { $0 == "\\" || $0 == "\"" ? "\\\($0)" : String($0) }.joined()
    return "{\(name)=\"\(escaped)\"}"
  }

  fileprivate var json: JSON { [name: value] }
}

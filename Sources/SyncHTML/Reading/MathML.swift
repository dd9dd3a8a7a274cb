import SyncCore

/// Makes one line of a formula in MathML, whose text alone would give `34` for ¾.
struct MathML {
  private struct OpenElement {
    let name: String
    var parts: [String] = []
    /// For an `annotation`: it has the formula as it was typed.
    var isSource = false
    /// For an `mfrac`: it has no line.
    var isBinomial = false
    var fences = (open: "(", close: ")")
  }

  /// What is nested deeper counts as text. Each level copies all that is within it.
  private static let depthLimit = 40

  /// It keeps two variables from passing for one name, as `x` and `y` would in `xy²`.
  private static let invisibleTimes = "\u{2062}"

  private var open = [OpenElement(name: "math")]
  private var ignoredDepth = 0
  private var source: String?

  /// Takes what is within the `math` element. Its source in TeX is preferred.
  static func text(of markup: ArraySlice<UInt8>) -> String {
    var formula = MathML()
    var tags = HTMLTokenizer(Array(markup))
    while let token = tags.next() {
      switch token {
      case .text(let range):
        formula.add(String(utf8: Entities.decoded(html: tags.bytes[range])).trimmed)
      case .start(_, let isSelfClosing):
        formula.start(at: tags)
        if isSelfClosing { formula.end() }
      case .end:
        formula.end()
      }
    }
    while formula.open.count > 1 { formula.end() }
    return formula.source ?? row(formula.open[0].parts).replacing(invisibleTimes, with: "")
  }

  private mutating func start(at tags: HTMLTokenizer) {
    guard open.count < Self.depthLimit else {
      ignoredDepth += 1
      return
    }
    var element = OpenElement(name: tags.lowercased(tags.name).parts(":").last ?? "")
    let isTeX = tags["encoding"]?.asciiLowercased.hasSuffix("tex") ?? true
    element.isSource = element.name == "annotation" && isTeX
    element.isBinomial = ["0", "0px", "0pt", "0em"].contains(tags["linethickness"])
    element.fences = (tags["open"] ?? "(", tags["close"] ?? ")")
    open.append(element)
  }

  private mutating func add(_ text: String) {
    if !text.isEmpty { open[open.count - 1].parts.append(text) }
  }

  private mutating func end() {
    guard ignoredDepth == 0 else {
      ignoredDepth -= 1
      return
    }
    guard open.count > 1, let element = open.popLast() else { return }
    // One further in is the source of only a part.
    if element.isSource, open.count <= 2 { source = element.parts.joined().nonEmpty }
    open[open.count - 1].parts.append(Self.text(of: element))
  }

  private static func text(of element: OpenElement) -> String {
    let parts = element.parts
    func part(_ index: Int) -> String { index < parts.count ? parts[index].trimmed : "" }
    func raised(_ index: Int) -> String { Script.raised.written(part(index)) }
    let base = part(0).asOneTerm
    return switch element.name {
    case "mfrac" where element.isBinomial: "\(base) choose \(part(1).asOneTerm)"
    case "mfrac": " \(base)/\(part(1).asOneTerm) "
    case "msup", "mover": base + raised(1) + " "
    case "msub", "munder": base + Script.lowered.written(part(1)) + " "
    case "msubsup", "munderover": base + Script.lowered.written(part(1)) + raised(2) + " "
    case "msqrt": "√\(row(parts).asOneTerm) "
    case "mroot": "\(base)^(1/\(part(1).asOneTerm))"
    case "mfenced":
      element.fences.open + parts.map(\.trimmed).joined(separator: ", ") + element.fences.close
    case "mtr": parts.joined(separator: " ")
    case "mtable": parts.joined(separator: "; ")
    // A function's name, or words.
    case "mi" where part(0).count > 1, "mtext", "mspace": " \(parts.joined()) "
    case "annotation", "annotation-xml", "mphantom": ""
    default: row(parts)
    }
  }

  /// Without the page's own invisible signs, such as that for applying a function.
  private static func row(_ parts: [String]) -> String {
    var row = ""
    for part in parts where !["\u{2061}", "\u{2062}", "\u{2063}", "\u{2064}"].contains(part) {
      if row.last?.isLetter == true, part.first?.isLetter == true { row += invisibleTimes }
      row += part
    }
    return row.trimmed
  }
}

import SyncCache
import SyncCore
import SyncFakeOrigin
import Testing

@testable import SyncServer

/// The pure parts of the pages.
struct PartTests {
  private func render(_ source: String, _ values: JSON) throws -> String {
    let sources = ["main": source, "part": "[{{name}}]"].mapValues { Array($0.utf8) }
    return try Templates(sources).render("main", with: values)
  }

  @Test func aTemplateEscapesRepeatsAndLooksOutwards() throws {
    let values: JSON = [
      "name": "<a \"{{b}}\" & c>", "none": JSON.null, "no": false, "words": ["x", "y"],
      "rows": [["name": 1] as JSON, ["other": 2] as JSON],
    ]
    let escaped = "&lt;a &quot;{{b}}&quot; &amp; c&gt;"
    #expect(try render("{{name}}|{{{name}}}|{{none}}", values) == escaped + "|<a \"{{b}}\" & c>|")
    #expect(try render("{{#rows}}{{>part}}{{/rows}}", values) == "[1][\(escaped)]")
    #expect(try render("{{#words}}{{.}}{{/words}}{{^words}}-{{/words}}", values) == "xy")
    #expect(try render("{{#no}}a{{/no}}{{^no}}b{{/no}}{{^none}}c{{/none}}", values) == "bc")
  }

  @Test(arguments: [
    "{{nmae}}", "{{#name}}", "{{/name}}", "{{name", "{{>other}}", "{{#name}}{{/a}}",
  ])
  func aMistakeInATemplateIsAnError(source: String) {
    #expect(throws: Failure.self) { try render(source, ["name": "a"]) }
  }

  @Test(arguments: 1...30) func aTreeHasEveryCommentOnceAndInOrder(seed: Int) {
    var random = SeededGenerator(seed: seed)
    var depth = -1
    let isDamaged = seed.isMultiple(of: 5)
    let comments = (1...200).map { id in
      depth = random.chance(0.93) ? depth + 1 : random.int(0...depth + 1)
      return SyncCache.Comment(id: id, parentID: 0, depth: isDamaged ? random.int(-3...99) : depth)
    }
    func flat(_ trees: [CommentTree], depth: Int) -> [(id: Int, depth: Int)] {
      trees.flatMap { [($0.comment.id, depth)] + flat($0.replies, depth: depth + 1) }
    }
    let roots = CommentTree.roots(of: comments)
    let shown = flat(roots, depth: 0)
    #expect(shown.map(\.id) == Array(1...200) && roots.map(\.size).reduce(0, +) == 200)
    #expect(isDamaged || shown.map(\.depth) == comments.map { min($0.depth, CommentTree.deepest) })
  }

  @Test(arguments: 1...30) func thePlotsBarsAreToScaleAndStayInsideIt(seed: Int) throws {
    var random = SeededGenerator(seed: seed)
    let most = seed == 1 ? Int.max : 1 << random.int(1...20)
    let hours = (1...24).map { _ in
      var activity = Status.Activity()
      activity.downloaded = random.int(1...most)
      activity.notModified = random.int(0...most)
      activity.failed = random.int(0...1)
      return activity
    }
    let plot = ActivityPlot(hours: hours).json
    func number(_ json: JSON) throws -> Double {
      try #require(json.scalarText.flatMap(Double.init))
    }
    for (hour, activity) in zip(try #require(plot["hours"].array), hours) {
      let bars = try #require(hour["bars"].array)
      let height = try bars.map { try number($0["height"]) }.reduce(0, +)
      let top = try number(try #require(bars.last)["y"])
      #expect(top >= 0 && abs(top + height - 100) < 0.05)
      guard seed != 1 else { continue }
      let count = activity.downloaded + activity.notModified + activity.failed
      #expect(try abs(height - 100 * Double(count) / number(plot["top"])) < 0.05)
    }
  }
}

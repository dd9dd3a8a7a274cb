import SyncCore
import SyncFakeOrigin
import Testing

@testable import SyncStore

/// The pure decisions on a list's order.
struct OrderTests {
  @Test(arguments: 1...30) func runsGiveTheNewOrderAndStayFew(seed: Int) {
    var random = SeededGenerator(seed: seed)
    var order: [Int] = []
    var runs: [Range<Int>] = []
    var slots: [Int: Int] = [:]
    var keys = (1...).makeIterator()
    for round in 0..<40 {
      var next = order
      for _ in 0..<(round == 0 ? random.int(0...2000) : random.int(0...4)) {
        let leaves = round > 0 && !next.isEmpty && random.chance(0.6)
        let taken = leaves ? next.remove(at: random.int(0...next.count - 1)) : keys.next()
        if let taken, !leaves || random.chance(0.5) {
          next.insert(taken, at: random.int(0...next.count))
        }
      }
      let plan = RunPlan(Reordering(from: order, to: next), of: runs)
      for slot in plan.vacated.joined() { slots[slot] = nil }
      let contents = plan.runs.map { run in
        run.content.flatMap { part in
          switch part {
          case .stored(let taken): taken.compactMap { slots.removeValue(forKey: $0) }
          case .added(let keys): keys
          }
        }
      }
      for (run, keys) in zip(plan.runs, contents) {
        #expect(zip(run.slots, keys).allSatisfy { slots.updateValue($1, forKey: $0) == nil })
      }
      (order, runs) = (next, plan.runs.map(\.slots))
      #expect(runs.joined().map { slots[$0] } == order && slots.count == order.count)
      #expect(runs.count <= 2 * order.count / RunPlan.shortestLastingRun + 1)
    }
  }

  @Test func anEntryThatMovesFarIsTheOnlyOneThatMoves() {
    #expect(
      Reordering(from: [1, 2, 3, 4, 5], to: [2, 3, 9, 4, 1]).pieces == [
        .kept(1..<3), .added([9]), .kept(3..<4), .added([1]),
      ])
  }

  @Test(
    arguments: [
      ("age < '1d'", [86400]), ("score > 1", []), ("NOT 60 * 60 >= age OR (age > 5)", [3600, 5]),
      ("age NOT BETWEEN '1m' AND (2 + 3) * 60 AND score", [60, 300]), ("age < '90'", [90]),
      ("CASE WHEN age <= 1.5 THEN score END", [1]), ("title = 'age < position'", []),
      ("age < score", nil), ("age / 60 < 5", nil), ("age = 5", nil), ("age", nil),
      ("-age < 5", nil),
      ("abs(age) < 5", nil), ("position <= 10", nil), ("refreshed_at > 5", nil),
      ("age < 1 < age", nil),
      ("score BETWEEN 1 AND age", nil), ("CASE age WHEN 1 THEN 1 END", nil), ("age IN (1, 2)", nil),
      ("published_at > strftime('%s', 'now') - 5", nil), ("\"AGE\" > score", nil),
    ] as [(String, [Int]?)])
  func aConditionChangesOnlyAtItsBounds(condition: String, bounds: [Int]?) throws {
    #expect(try FilterClause(.condition, condition).ageBounds == bounds)
  }

  @Test(
    arguments: [
      ("age DESC, position", []), ("age < 60 DESC, score", [60]), ("score / (age + 2)", nil),
      ("max(score, age)", nil), ("position % 2", nil), ("random()", nil),
    ] as [(String, [Int]?)])
  func anOrderChangesOnlyAtItsBounds(order: String, bounds: [Int]?) throws {
    #expect(try FilterClause(.order, order).ageBounds == bounds)
  }
}

import FoundationEssentials
import SyncCore
import SyncStore

/// How a list's requests are spread over the day. The requests that it has had since 1970 at this
/// pace are a running number with fractions, so that what is left of one slot carries into the next.
struct Pace {
  private static let slotLength = Duration.days(1).seconds / Double(Rhythm.slotCount)

  let requestsPerDay: Double
  /// For each slot of the day. None is zero.
  private let requestsBySlot: [Double]

  /// `rates` has one for each slot: 1 stands for a request in each `interval`.
  init(rates: [Double], interval: Duration) {
    let usual = Self.slotLength / interval.seconds
    requestsBySlot = rates.map { $0 * usual }
    requestsPerDay = requestsBySlot.reduce(0, +)
  }

  static func slot(at time: Date) -> Int { Position(time).slot }

  func requests(by time: Date) -> Double {
    let position = Position(time)
    let earlierToday = requestsBySlot[..<position.slot].reduce(0, +)
    return position.day * requestsPerDay + earlierToday
      + position.fraction * requestsBySlot[position.slot]
  }

  /// The inverse of `requests(by:)`.
  func time(ofRequest number: Double) -> Date {
    let day = (number / requestsPerDay).rounded(.down)
    var rest = number - day * requestsPerDay
    var slots = day * Double(Rhythm.slotCount)
    for requests in requestsBySlot {
      slots += min(rest / requests, 1)
      rest -= requests
      if rest <= 0 { break }
    }
    return Date(timeIntervalSince1970: slots * Self.slotLength)
  }

  private struct Position {
    let day: Double
    let slot: Int
    /// How much of the slot has passed.
    let fraction: Double

    init(_ time: Date) {
      let slots = time.timeIntervalSince1970 / Pace.slotLength
      day = (slots / Double(Rhythm.slotCount)).rounded(.down)
      let today = slots - day * Double(Rhythm.slotCount)
      slot = min(max(Int(clamping: today), 0), Rhythm.slotCount - 1)
      fraction = today - Double(slot)
    }
  }
}

import FoundationEssentials
import SyncCache
import SyncCore

/// Limits the rate of readers' requests, so that no reader can make the worker hammer an origin.
struct RequestLimiter {
  /// What a rate is counted for.
  private enum Subject: Hashable {
    case refreshes(name: String)
    case entry(source: String, id: String)
    /// Refreshes, pages, entries and articles together.
    case source(String)
    case images(source: String)
    case integrityChecks

    var rate: Rate {
      switch self {
      case .refreshes: Rate(burst: 5, spacing: .seconds(10))
      case .entry: Rate(burst: 3, spacing: .seconds(10))
      case .source: Rate(burst: 100, spacing: .seconds(1))
      case .images: Rate(burst: 200, spacing: .milliseconds(100))
      case .integrityChecks: Rate(burst: 2, spacing: .minutes(1))
      }
    }
  }

  private struct Rate {
    let burst: Int
    /// The time after which one more request is allowed.
    let spacing: Duration

    var largestDebt: Duration { spacing * (burst - 1) }
  }

  /// The spacing that has been used ahead of time.
  private struct Debt {
    var amount: Duration
    let since: Date

    /// Time pays it off, also if the clock has gone back.
    func amount(at now: Date) -> Duration {
      max(.zero, amount - max(now.since(since), since.since(now)))
    }
  }

  /// A request may cost many at the origin, as a thread does. This many count as one more.
  private static let originRequestsPerRequest = 20
  private static let subjectLimit = 2000
  private static let roundingError = Duration.microseconds(1)

  private var debts: [Subject: Debt] = [:]

  /// Counts the request, or else returns how long it would have to wait.
  mutating func delay(for request: WorkerRequest, at now: Date) -> Duration? {
    let subjects = Self.subjects(of: request)
    let wait = subjects.map { debt(of: $0, at: now) - $0.rate.largestDebt }.max() ?? .zero
    guard wait <= Self.roundingError else { return .seconds(wait.seconds.rounded(.up)) }
    for subject in subjects {
      debts[subject] = Debt(amount: debt(of: subject, at: now) + subject.rate.spacing, since: now)
    }
    if debts.count > Self.subjectLimit {
      debts = debts.filter { $0.value.amount(at: now) > .zero }
    }
    return nil
  }

  mutating func charge(_ request: WorkerRequest, originRequests: Int) {
    let source = Subject.source(Self.source(of: request))
    debts[source]?.amount += source.rate.spacing * (originRequests / Self.originRequestsPerRequest)
  }

  private func debt(of subject: Subject, at now: Date) -> Duration {
    debts[subject]?.amount(at: now) ?? .zero
  }

  private static func subjects(of request: WorkerRequest) -> [Subject] {
    let source = source(of: request)
    switch request.kind {
    case .refresh, .once: return [.refreshes(name: request.name), .source(source)]
    case .entry, .article: return [.entry(source: source, id: request.id), .source(source)]
    case .more: return [.source(source)]
    case .image: return [.images(source: source)]
    case .verify: return [.integrityChecks]
    case .cancelImage, .cancelArticle: return []
    }
  }

  private static func source(of request: WorkerRequest) -> String {
    request.name.cut(at: "/").head
  }
}

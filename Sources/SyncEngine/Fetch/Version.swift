import SyncCore
import SyncHTTP
import SyncStore

/// What an origin has at a URL now.
struct Version: Sendable {
  enum Evidence: Sendable {
    case downloaded(body: [UInt8])
    case notModified
    /// The origin was not asked.
    case stillFresh

    var isFromRequest: Bool {
      if case .stillFresh = self { false } else { true }
    }
  }

  var evidence: Evidence
  /// After redirects.
  let url: WebURL
  var record: ResponseRecord
  /// What was saved before.
  let earlier: ResponseRecord?
  var charge: Permit?
  /// Another job has asked for it, and counts the request.
  private(set) var isShared = false

  /// For the other jobs of the cycle.
  var asShared: Version {
    var version = self
    version.charge = nil
    version.isShared = true
    return version
  }

  /// Whether this job has made a request for it.
  var wasAsked: Bool { evidence.isFromRequest && !isShared }

  var download: [UInt8]? {
    if case .downloaded(let body) = evidence { body } else { nil }
  }
}

// A reply may repeat its request's secrets, as a link to the next page often does. It is saved with
// those masked, so that the next request is conditional all the same.
extension Version {
  /// Nil if the secrets cannot be hidden in a way that can be undone.
  func hidingSecrets(with mask: SecretMask) -> Version? {
    var version = self
    if let etag = record.etag {
      guard let hidden = mask.hiding(etag.wireBytes) else { return nil }
      version.record.etag = String(wire: hidden)
    }
    if let link = record.nextPage {
      guard let hidden = mask.hiding(Array(link.utf8)) else { return nil }
      version.record.nextPage = String(utf8: hidden)
    }
    guard let body = download else { return version }
    guard let hidden = mask.hiding(body) else { return nil }
    if hidden != body {
      version.evidence = .downloaded(body: hidden)
      version.record.describe(body: hidden)
    }
    return version
  }
}

extension ResponseRecord {
  func revealingSecrets(with mask: SecretMask) -> ResponseRecord {
    var record = self
    record.etag = etag.map { String(wire: mask.revealing($0.wireBytes)) }
    record.nextPage = nextPage.map { String(utf8: mask.revealing(Array($0.utf8))) }
    return record
  }
}

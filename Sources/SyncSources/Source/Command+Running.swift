import SyncCore
import SyncHTTP

extension Command {
  package struct Output: Sendable {
    package let bytes: [UInt8]
    /// Changes with the release too, which may make other entries of the same bytes.
    package let checksum: String
  }

  /// The cause of a failure is mostly at the end of what a program says.
  private static let quotedLength = 300

  /// Throws unless it exits 0, in time and with a document.
  package func run(timeout: Duration, bodyLimit: Int) async throws -> Output {
    let capture = try await Capture(
      running: arguments, in: folder, environment: environment, timeout: timeout,
      outputLimit: bodyLimit)
    let problem: String? =
      switch capture.ending {
      case .success: capture.output.isEmpty ? "printed nothing" : nil
      case .failure(let ending): ending
      case .outOfTime: "has not ended within \(timeout.brief) (timeout)"
      case .tooMuchOutput: "printed more than \(ByteCount.brief(bodyLimit)) (max_body)"
      }
    if let problem {
      let quote = lastWords(of: capture.errors).map { "; it says: " + $0 } ?? ""
      throw Failure(.unavailable, "the command \(problem)\(quote)")
    }
    var checksum = Checksum(capture.output)
    checksum.add(productVersion)
    return Output(bytes: capture.output, checksum: checksum.hex)
  }

  private func lastWords(of errors: [UInt8]) -> String? {
    let line = Excerpt(secrets: secrets).line(of: String(utf8: errors))
    return line.count > Self.quotedLength ? "…" + line.suffix(Self.quotedLength) : line.nonEmpty
  }
}

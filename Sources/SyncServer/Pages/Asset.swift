import SyncCore

/// A file that the page loads.
enum Asset: String {
  case styles = "page.css"
  case script = "page.js"
  case icon = "icon.svg"

  /// It is part of their addresses, so a browser may keep them for good.
  static let version = Checksum([styles, script, icon].flatMap(\.bytes)).hex

  static func reply(named name: String) throws -> Reply {
    guard let asset = Asset(rawValue: name) else {
      throw Refusal(.notFound, "there is no such file")
    }
    var reply = Reply(type: asset.type, body: asset.bytes)
    reply.headers["Cache-Control"] = "private, max-age=31536000, immutable"
    return reply
  }

  private var bytes: [UInt8] {
    switch self {
    case .styles: PackageResources.page_css
    case .script: PackageResources.page_js
    case .icon: PackageResources.icon_svg
    }
  }

  private var type: String {
    switch self {
    case .styles: "text/css; charset=utf-8"
    case .script: "text/javascript; charset=utf-8"
    case .icon: "image/svg+xml"
    }
  }
}

import SyncCache
import SyncCore
import SyncPresent

/// The routes for people.
struct Site {
  private let lookup: Lookup
  private let links: Links
  private let templates: Templates

  init(lookup: Lookup, links: Links) throws {
    self.lookup = lookup
    self.links = links
    templates = try Templates()
  }

  func reply(to request: Request, at page: Route.WebPage) throws -> Reply {
    let context = PageContext(lookup: lookup, links: links)
    if request.method == .post { return try Errand.start(request, at: page, in: context) }
    let frame: JSON = [
      "isFront": page == .front,
      "isStatus": page == .status,
      "words": page == .search ? request.parameter("q") : nil,
      "notice": try Errand(request)?.notice(in: context),
    ]
    let view = try view(of: page, for: request, in: context)
    return try reply(with: view, frame: frame, isAdmitted: true)
  }

  /// To someone who has not been admitted, the page shows no link, since those hold the token.
  func reply(for refusal: Refusal, isAdmitted: Bool) -> Reply? {
    let title = Self.title(for: refusal.status)
    let message = Phrase.parts(of: Phrase.sentence(of: refusal.message))
    let values: JSON = ["heading": title, "message": message]
    let view = View(template: "error", title: title, values: values, status: refusal.status)
    let frame: JSON = [
      "isFront": false, "isStatus": false, "words": JSON.null, "notice": JSON.null,
    ]
    return try? reply(with: view, frame: frame, isAdmitted: isAdmitted)
  }

  private func view(of page: Route.WebPage, for request: Request, in context: PageContext) throws
    -> View
  {
    do {
      return switch page {
      case .front: try FrontPage(context: context).view()
      case .list: try ListPage(context: context).view(for: request)
      case .entry: try EntryPage(context: context).view(for: request)
      case .search: try SearchPage(context: context).view(for: request)
      case .status: try StatusPage(context: context).view()
      }
    } catch let absence as Absence where absence.kind == .noCache {
      return View(
        template: "no-cache", title: "No cache yet", values: ["path": lookup.cache.path],
        following: .everything)
    }
  }

  private func reply(with view: View, frame: JSON, isAdmitted: Bool) throws -> Reply {
    let nonce = unguessableText()
    let values: JSON = [
      "title": view.title,
      "content": try templates.render(view.template, with: view.values),
      "following": view.following.rawValue,
      "nonce": nonce,
      "links": isAdmitted ? ownLinks : .null,
    ]
    let html = try templates.render("layout", with: values.merging(frame))
    var reply = Reply(view.status, type: "text/html; charset=utf-8", body: Array(html.utf8))
    // Not 'self' for scripts and styles, since `/api/body` serves other people's.
    reply.headers["Content-Security-Policy"] = """
      default-src 'none'; script-src 'nonce-\(nonce)'; style-src 'nonce-\(nonce)'; img-src 'self'; \
      connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'
      """
    reply.headers["X-DNS-Prefetch-Control"] = "off"
    return reply
  }

  private var ownLinks: JSON {
    [
      "front": links.front,
      "status": links.status,
      "events": links.events,
      "styles": links.asset(.styles),
      "script": links.asset(.script),
      "icon": links.asset(.icon),
      "token": links.token?.text,
    ]
  }

  private static func title(for status: Reply.Status) -> String {
    switch status {
    case .unauthorized: "This page needs its token"
    case .forbidden: "Not allowed"
    case .notFound: "Not found"
    case .unavailable: "Not available now"
    default: "That did not work"
    }
  }
}

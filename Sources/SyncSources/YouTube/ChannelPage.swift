import SyncCore
import SyncHTML
import SyncHTTP

/// A channel's web page, whose canonical link has the channel's id.
package enum ChannelPage {
  /// It fails as `missing` if there is no such page.
  static func resource(at path: String, on site: WebURL) -> Resource<String> {
    let escaped = path.parts("/").map(WebURL.escape).joined(separator: "/")
    var fetch = Fetch(site.appending("/" + escaped.replacing("%40", with: "@")))
    // In the EU, a request that does not say that it has declined cookies is sent to a consent form.
    fetch.headers.append("Cookie", "SOCS=CAI")
    fetch.explain = { response in
      response.status == HTTPStatus.notFound ? Failure(.missing, "no such page") : response.failure
    }
    var resource = Resource(fetch, decode: channelID(in:))
    // It is large, and read only once.
    resource.isSaved = false
    return resource
  }

  @Sendable package static func channelID(in reply: Reply) throws -> String {
    let links = try HTMLHead(reply.body, charset: reply.charset).links
    let named = links.filter { $0.relation == "canonical" }.compactMap { link in
      WebURL(link.address)?.path.after(prefix: "/channel/")?.cut(at: "/").head
    }
    if let id = named.first(where: YouTubeLink.isChannelID) { return id }
    let cause =
      reply.url.host.hasPrefix("consent.")
      ? "YouTube asks for consent in place of the channel's page" : "the page names no channel"
    throw Failure.invalidData("\(cause); give the channel's UC… id, or an api_key and its @handle")
  }
}

import FoundationEssentials
import Glibc
import SyncCore
import SyncFakeOrigin
import SyncTestSupport
import Testing

/// The manual's steps, with the test's origin in place of the real ones.
struct TutorialTests {
  let sandbox: Sandbox

  init() throws { sandbox = try Sandbox() }

  private func local(_ text: String) -> String {
    let type = #""type": "hackernews""#
    return text.replacing("https://www.swift.org", with: sandbox.origin.url)
      .replacing(type, with: type + #", "base_url": "\#(sandbox.origin.url)/v0""#)
      .replacing("syncquery serve", with: "syncquery serve --listen 0")
  }

  /// With the default places for the config and the cache. `timeout` passes a signal on to all.
  private func start(_ step: String?) throws -> Child {
    let setup = "unset SYNCWORKER_CONFIG SYNCWORKER_DATABASE; PATH=$HOME:$PATH; "
    return try Child(["timeout", "60", "sh", "-ec", setup + local(#require(step))], in: sandbox)
  }

  @Test func theTutorialLeadsToANotificationAndThePage() async throws {
    let tutorial = try Docs.text(of: "docs/tutorial.md")
    var steps = Docs.blocks("sh", in: tutorial)[...]
    unlink(sandbox.configPath)
    sandbox.publish("atom.xml", posts: 1...3)
    sandbox.rank([2, 1])
    sandbox.change(item: 1, ["title": "Zebrafish", "url": sandbox.origin.url + "/page"])
    sandbox.origin.route("/page", reply: .page(about: "tide"))
    try sandbox.write(#"echo "$2" >>shown"#, to: "notify-send")
    chmod(sandbox.folder + "/notify-send", 0o755)

    let proposal = try await start(steps.popFirst()).finish()
    #expect(proposal.errors.contains("Post 1"))
    try sandbox.write(proposal.output, to: ".config/syncworker/config.json")
    #expect(try await start(steps.popFirst()).finish().output.contains("fresh"))
    let config = try #require(Docs.blocks("jsonc", in: tutorial).first)
    try sandbox.write(local(config), to: ".config/syncworker/config.json")
    #expect(try await start(steps.popFirst()).finish().output.contains("1. Zebrafish"))

    let terminals = try steps.map(start)
    try await eventually { try File.readText(userFile: sandbox.folder + "/shown") == "Zebrafish\n" }
    try await eventually { terminals.last?.output.hasSuffix("\n") == true }
    let address = try #require(terminals.last?.output.trimmed.after(prefix: "http://127.0.0.1:"))
    let (port, query) = address.cut(at: "/")
    let page = try Client(port: #require(UInt16(port))).ask(
      "GET", "/entry\(query ?? "")&source=hn&id=1")
    #expect(terminals.count == 3 && page.text.contains("We measured the tide"))
    for terminal in terminals {
      terminal.signal(SIGTERM)
      try await terminal.finish()
    }
  }

  @Test(.enabled(if: Nginx.isInstalled)) func theProxysRecipeWorksAndLogsNoToken() async throws {
    try await sandbox.run("syncworker", "once")
    let server = try await Served(in: sandbox)
    let token = try #require(server.token)
    let location = try #require(Docs.blocks("nginx", in: Docs.text(of: "docs/server.md")).first)
    let proxy = try await Nginx(
      in: sandbox, directives: location.replacing("8377", with: String(server.port)))
    let script = """
      import ssl, sys, urllib.request as web
      def ask(path, **options):
          request = web.Request(f'{sys.argv[1]}/news/{path}token={sys.argv[2]}', **options)
          return web.urlopen(request, context=ssl.create_default_context(cafile='cert.pem'), timeout=20)
      print(ask('events?').readline().decode()[:22])
      page = ask('list?name=hn/top&do=refresh&', method='POST', headers={'Origin': sys.argv[1]})
      print('/news/list?' in page.url, b'No daemon' in page.read())
      """
    let result = try await sandbox.run("python3", "-c", script, proxy.url, token)
    #expect(result.output == "data: {\"list\":\"hn/top\"\nTrue True\n", "\(result.errors)")
    #expect(try proxy.log() == [])
  }
}

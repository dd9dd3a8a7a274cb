import FoundationEssentials
import SyncCore
import SyncFakeOrigin
import SyncTestSupport
import Testing

/// Entries, search, and what remote content can and cannot do.
@Suite(.enabled(if: Browser.isInstalled))
struct ReadingTests {
  /// A GIF of one pixel.
  private static let picture = Array(
    Data(base64Encoded: "R0lGODlhAQABAIAAAAAAAP///yH5BAEAAAAALAAAAAABAAEAAAIBRAA7") ?? Data())

  let sandbox: Sandbox

  init() throws { sandbox = try Sandbox() }

  private func addThread() {
    sandbox.change(item: 1, ["title": "Zebrafish", "kids": [901, 903], "descendants": 3])
    sandbox.change(item: 901, ["type": "comment", "by": "ann", "text": "First", "kids": [902]])
    sandbox.change(item: 902, ["type": "comment", "by": "bo", "text": "Quokka <i>reply</i>"])
    sandbox.change(item: 903, ["type": "comment", "by": "cy", "text": "Second"])
  }

  @Test(arguments: [true, false])
  func aStoryIsFoundByTheKeyboardAndItsCommentsLoadAndFold(runsScripts: Bool) async throws {
    addThread()
    let daemon = try await sandbox.daemon()
    let server = try await Served(in: sandbox)
    let browser = try await Browser(in: sandbox, runsScripts: runsScripts)
    try browser.open(server.address)
    try browser.press("\t\t\t\tzebrafish\n")
    try await eventually { try browser.headlines() == ["Zebrafish"] }
    try browser.press("\t\n\t\n")
    try await eventually { try browser.texts("h1") == ["Zebrafish"] }

    try browser.click("#comments button")
    try await eventually {
      try browser.texts(".comment .prose") == ["First", "Quokka reply", "Second"]
    }
    try browser.click("#comment-901 > summary")
    #expect(
      try browser.texts(".comment .prose") == ["Second"] && browser.texts(".replies") == ["1 reply"]
    )
    try browser.open(server.url("/search?q=quokka"))
    #expect(try browser.headlines() == ["Zebrafish"] && browser.complaints() == [])
    withExtendedLifetime(daemon) {}
  }

  @Test func remoteScriptStaysTextAndNoOtherHostIsAsked() async throws {
    let elsewhere = sandbox.origin.url
    let title =
      #"</title>"'><script>ran = 1</script><img src="\#(elsewhere)/t" onerror="ran = 2">{{token}}"#
    let markup = """
      <p onclick="ran = 3" style="background: url(\(elsewhere)/a)">Visible words</p><script>ran = 4</script>
      <img src="\(elsewhere)/unsaved.png" onerror="ran = 5"><svg onload="ran = 6"><image href="\(elsewhere)/b"/></svg>
      <iframe src="\(elsewhere)/c"></iframe><link rel="stylesheet" href="\(elsewhere)/d">
      <base href="\(elsewhere)/"><meta http-equiv="refresh" content="0; url=\(elsewhere)/e">
      <style>@import "\(elsewhere)/f";</style><video poster="\(elsewhere)/g"></video></div></main>
      <form action="\(elsewhere)/h"><input autofocus onfocus="ran = 7"></form><a id="banner" href="javascript:ran = 8">x</a>
      <a href="\(elsewhere)/away" referrerpolicy="unsafe-url" ping="\(elsewhere)/i">away</a>
      """
    sandbox.origin.route("/saved.gif", reply: Reply(bytes: Self.picture))
    sandbox.origin.route(
      "/article", reply: .page(about: "tide", with: #"<img src="/saved.gif">"# + markup))
    sandbox.offer(
      "blog",
      [
        ["id": title, "title": title, "author": title, "html": markup, "image_url": "/missing.gif"]
          as JSON,
        ["id": 2, "title": "Visible too", "url": "/article", "image_url": "/saved.gif"],
      ])
    sandbox.change(
      item: 1, ["title": title, "text": markup, "by": title, "kids": [901], "descendants": 1])
    sandbox.change(item: 901, ["type": "comment", "by": title, "text": markup])
    try sandbox.configure([
      "blog": sandbox.api("blog", ["articles": 2, "images": true]),
      "hn": sandbox.hackerNews(["threads": 1]),
    ])
    try await sandbox.run("syncworker", "once")
    sandbox.origin.takeRequests()
    let server = try await Served(in: sandbox)
    let browser = try await Browser(in: sandbox)
    _ = try browser.requestedURLs()

    func expectNothingRan() throws {
      #expect(try browser.evaluate("typeof ran").string == "undefined")
      let foreign =
        "main :is(script, iframe, svg, style, link, meta, input, [style], [onclick], [onerror], [href^=javascript])"
      #expect(try browser.evaluate("document.querySelectorAll('\(foreign)').length").int == 0)
    }
    for target in [
      "/", "/list?name=blog", "/entry?source=hn&id=1", "/search?q=visible+%22%3E%3Cscript%3E",
    ] {
      try browser.open(server.url(target))
      try expectNothingRan()
    }
    try browser.open(server.url("/entry?source=blog&id=2"))
    #expect(
      try browser.evaluate("[...document.images].map(image => image.naturalWidth)") == [1].json)
    try expectNothingRan()
    try browser.open(server.address)
    try browser.click(".headline a")
    try expectNothingRan()
    #expect(
      try browser.texts("h1") == [title] && browser.texts(".prose p").first == "Visible words")

    let requested = try browser.requestedURLs()
    #expect(
      requested.count > 7
        && requested.allSatisfy { $0.hasPrefix("http://127.0.0.1:\(server.port)/") })
    #expect(try sandbox.origin.requests().isEmpty && browser.complaints() == [])

    try browser.click(".prose a[href$=away]")
    try await eventually { !sandbox.origin.requests("/away").isEmpty }
    #expect(sandbox.origin.requests("/away").allSatisfy { $0.headers["referer"] == nil })
  }

  @Test func everyPageFitsAPhoneFollowsTheThemeAndNamesItsControls() async throws {
    addThread()
    let long = String(repeating: "w", count: 300)
    sandbox.change(
      item: 2, ["title": long, "by": long, "url": "https://\(long.prefix(60)).example/"])
    sandbox.change(item: 903, ["text": "<pre>\(long)</pre>\(long)"])
    try sandbox.configure([
      "hn": sandbox.hackerNews(["threads": 1]), "subs": try sandbox.feeds(10, posts: 2, size: 900),
      "down": sandbox.source("feed", "/" + long),
    ])
    try await sandbox.run("syncworker", "once")
    let server = try await Served(in: sandbox)
    let browser = try await Browser(in: sandbox)
    let targets = [
      "/", "/list?name=hn/top", "/list?name=subs/latest", "/entry?source=hn&id=1",
      "/entry?source=hn&id=2", "/search?q=" + long, "/status",
    ]
    for target in targets {
      try browser.open(server.url(target))
      var backgrounds: Set<String?> = []
      for theme in ["light", "dark"] {
        try browser.emulate(width: 320, theme: theme)
        backgrounds.insert(
          try browser.evaluate("getComputedStyle(document.body).backgroundColor").string)
      }
      let overflow = "document.documentElement.scrollWidth - document.documentElement.clientWidth"
      #expect(try backgrounds.count == 2 && browser.evaluate(overflow).int == 0, "\(target)")

      let nodes = try browser.accessibleNodes()
      let controls = nodes.filter {
        ["link", "button", "searchbox", "progressbar"].contains($0.role)
      }
      #expect(controls.count > 3 && controls.allSatisfy { !$0.name.isEmpty }, "\(target)")
      #expect(Set(nodes.map(\.role)).isSuperset(of: ["main", "navigation", "search", "heading"]))
    }
  }
}

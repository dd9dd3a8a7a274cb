import Glibc
import SyncCore
import SyncTestSupport

/// A headless Chromium, driven through chromedriver by the WebDriver protocol.
final class Browser {
  private static let program = "/usr/bin/chromedriver"
  /// The server by a name, at which a browser does not trust it as it does loopback.
  static let hostName = "box.test"

  static var isInstalled: Bool { Path.exists(program) }

  private let driver: Child
  private let port: UInt16
  private var session = ""

  init(in sandbox: Sandbox, runsScripts: Bool = true) async throws {
    let driver = try Child([Self.program, "--port=0"], in: sandbox)
    func announcedPort() -> UInt16? {
      let line = driver.output.parts("\n").first { $0.contains("started successfully") }
      return line?.words.last.flatMap { UInt16($0.dropLast()) }
    }
    try await eventually { announcedPort() != nil }
    self.driver = driver
    port = announcedPort() ?? 0

    let arguments = [
      "--headless", "--no-sandbox", "--disable-dev-shm-usage", "--no-proxy-server",
      "--window-size=1200,800", "--user-data-dir=\(sandbox.folder)/profile-\(randomToken())",
      // No other name resolves, so neither a page nor the browser itself can leave this machine.
      "--host-resolver-rules=MAP \(Self.hostName) 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    ]
    let preferences: JSON = [
      "profile.managed_default_content_settings.javascript": runsScripts ? 1 : 2
    ]
    let wishes: JSON = [
      "goog:chromeOptions": ["args": arguments, "prefs": preferences] as JSON,
      "goog:loggingPrefs": ["browser": "ALL", "performance": "ALL"] as JSON,
    ]
    let made = try call("POST", "/session", ["capabilities": ["alwaysMatch": wishes] as JSON])
    session = "/session/" + (made["sessionId"].string ?? "")
  }

  deinit { _ = try? call("DELETE", session) }

  // MARK: Acting

  func open(_ url: String) throws { try command("url", ["url": url]) }
  func reload() throws { try command("refresh") }
  func click(_ selector: String) throws { try command("element/\(element(selector))/click") }

  /// Presses keys, wherever the focus is. A tab and a line feed stand for Tab and Enter.
  func press(_ keys: String) throws {
    let actions = keys.flatMap { key in
      let value = ["\t": "\u{E004}", "\n": "\u{E007}"][String(key)] ?? String(key)
      return ["keyDown", "keyUp"].map { ["type": $0, "value": value] as JSON }
    }
    try command(
      "actions", ["actions": [["type": "key", "id": "keys", "actions": actions] as JSON]])
  }

  func emulate(width: Int, theme: String) throws {
    try devTools(
      "Emulation.setDeviceMetricsOverride",
      ["width": width, "height": 800, "deviceScaleFactor": 1, "mobile": false])
    let feature: JSON = ["name": "prefers-color-scheme", "value": theme]
    try devTools("Emulation.setEmulatedMedia", ["features": [feature]])
  }

  // MARK: Looking

  /// This works even where pages may run no scripts.
  func evaluate(_ expression: String) throws -> JSON {
    try command("execute/sync", ["script": "return " + expression, "args": [JSON]()])
  }

  /// The texts of those matching elements that can be seen.
  func texts(_ selector: String) throws -> [String] {
    let visible =
      "[...document.querySelectorAll(\(selector.json.text))].filter(e => e.checkVisibility())"
    return try evaluate(visible + ".map(e => e.innerText.trim())").array?.compactMap(\.string) ?? []
  }

  func focusedText() throws -> String? { try evaluate("document.activeElement.innerText").string }

  /// What a screen reader is told of the page: each node's role, and its name.
  func accessibleNodes() throws -> [(role: String, name: String)] {
    let nodes = try devTools("Accessibility.getFullAXTree", [:])["nodes"].array ?? []
    return nodes.filter { $0["ignored"].bool != true }.map {
      ($0["role"]["value"].string ?? "", $0["name"]["value"].string ?? "")
    }
  }

  /// Errors of scripts, and breaches of the content security policy, since the last call.
  func complaints() throws -> [String] { try log("browser") }

  /// The http and https addresses that have been asked for since the last call.
  func requestedURLs() throws -> [String] {
    let events = try log("performance").compactMap { JSON(text: $0)?["message"] }
    return events.filter { $0["method"].string == "Network.requestWillBeSent" }
      .compactMap { $0["params"]["request"]["url"].string }.filter { $0.hasPrefix("http") }
  }

  // MARK: The protocol

  private func log(_ type: String) throws -> [String] {
    try command("se/log", ["type": type]).array?.compactMap { $0["message"].string } ?? []
  }

  private func element(_ selector: String) throws -> String {
    let found = try command("element", ["using": "css selector", "value": selector])
    return found.members?.first?.value.string ?? ""
  }

  @discardableResult
  private func devTools(_ name: String, _ parameters: JSON) throws -> JSON {
    try command("goog/cdp/execute", ["cmd": name, "params": parameters])
  }

  @discardableResult
  private func command(_ name: String, _ body: JSON = [:]) throws -> JSON {
    try call("POST", "\(session)/\(name)", body)
  }

  private func call(_ method: String, _ path: String, _ body: JSON? = nil) throws -> JSON {
    let response = try Client(port: port).ask(method, path, body: body?.text ?? "")
    let value = response.json["value"]
    guard response.status == 200 else {
      throw Failure(.refused, "\(path): \(value["message"].string ?? response.text)")
    }
    return value
  }
}

import SyncCore
import SyncTestSupport
import Testing

/// What the project tells users to copy is run here.
struct RecipeTests {
  private static let root = (0..<3).reduce(#filePath) { path, _ in Path.folder(of: path) }
  let sandbox: Sandbox

  init() throws { sandbox = try Sandbox() }

  private func text(of file: String) throws -> String {
    String(utf8: try File.read(userFile: "\(Self.root)/\(file)"))
  }

  private func blocks(_ language: String, in file: String) throws -> [String] {
    try text(of: file).split(separator: "```").compactMap {
      String($0).after(prefix: language + "\n")
    }
  }

  @Test(arguments: [("python", "python3"), ("sh", "sh")]) func theRecipesForReadingWork(
    language: String, program: String
  ) async throws {
    sandbox.change(item: 1, ["title": "Zebrafish"])
    let daemon = try await sandbox.daemon()
    let recipes = try blocks(language, in: "docs/recipes.md")
    #expect(!recipes.isEmpty)
    for recipe in recipes {
      let result = try await sandbox.run(program, "-c", recipe)
      #expect(
        result.code == 0 && result.errors == "" && result.output.contains("Zebrafish"),
        "\(recipe): \(result)")
    }
    daemon.signal(15)
  }

  @Test func everyConfigThatIsShownIsValid() async throws {
    try sandbox.write("@one\n", to: "subscriptions.csv")
    try sandbox.write(
      "<opml><outline xmlUrl='https://example.com/feed'/></opml>", to: "subscriptions.opml")
    let shown = try ["README.md", "docs/configuration.md", "docs/sources.md"].flatMap {
      try blocks("jsonc", in: $0)
    }
    for config in try shown + ["config.json", "packaging/config.json"].map(text(of:)) {
      try sandbox.write(config, to: "config.json")
      let result = try await sandbox.run("syncworker", "check", environment: ["API_TOKEN": "token"])
      #expect(result.code == 0, "\(config): \(result.errors)")
    }
  }

  @Test func theCrontabWorksAsItStands() async throws {
    let line = try #require(try text(of: "cron/crontab").parts("\n").first { $0.hasPrefix("*") })
    let result = try await sandbox.run(
      "sh", "-c",
      line.words.dropFirst(5).joined(separator: " ").replacing(
        "/usr/local/bin", with: Child.binaries))
    #expect(result.code == 0 && result.output + result.errors == "")
    #expect(try sandbox.ids()?.count == 30)
  }
}

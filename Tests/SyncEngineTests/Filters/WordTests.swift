import SyncCache
import SyncCore
import SyncFakeOrigin
import SyncTestSupport
import Testing

/// What counts as a word, for `search` and `mentions` alike.
struct WordTests {
  /// A query, the titles that it finds, and some that it does not.
  private static let cases: [(String, [String], [String])] = [
    (
      "c++", ["Modules in C++.", "C++23 is out", "C/C++", "C++Builder", "Ｃ＋＋入門"],
      ["Vitamin C", "C#"]
    ),
    ("C#", ["Records in C#", "(C#12)", "C♯"], ["C++", "F#", "Plan C #2"]),
    ("c", ["Vitamin C", "C/C++", "Ctrl+C", "c+v"], ["C++", "C#"]),
    (
      ".net", ["Why .NET?", ".Net 9", "ASP.NET Core", "VB.Net"],
      ["The net", "example.net", "so...net gain"]
    ),
    ("net", ["The net", "example.net"], [".NET 9", ".network"]),
    ("asp.net", ["ASP.NET Core", "asp.net"], ["An asp in a net"]),
    ("disney", ["Disney+ grows", "Disney"], []),
    ("Disney+", ["Disney+ grows"], ["Disney"]),
    ("gitignore", [".gitignore"], []),
    ("天気", ["東京都の天気予報", "天気"], ["天、気", "天の気", "気天"]),
    ("館", ["図書館", "館長", "図書館です"], ["図書"]),
    ("图书馆", ["城里的图书馆今天开放"], ["饭馆里有地图和书", "图书，书馆"]),
    ("sqlite 入門", ["SQLite入門書", "入門：SQLite"], ["SQLite入"]),
    ("東京tower", ["新東京Tower"], ["東京都Tower"]),
    ("ガス", ["都市ガス", "ｶﾞｽ代", "カ\u{3099}ス"], ["カス"]),
    ("도서관", ["도서관에서 만난 사람", "\u{1103}\u{1169}서\u{1100}\u{116A}\u{11AB}"], ["도서 관", "도서과"]),
    ("바", ["바다"], ["박"]),
    ("อากาศ", ["พยากรณ์อากาศวันนี้"], ["อากร"]),
    ("ข้าว", ["กินข้าวเช้า"], ["อ่านข่าวเช้า"]),
    ("θαλασσα", ["Η θάλασσα", "ΘΆΛΑΣΣΑ", "θα\u{301}λασσα"], ["θαλασσινό"]),
    ("οδος", ["ΟΔΟΣ", "ὁδός"], []),
    (
      "winterfahrplan", ["Winter\u{AD}fahr\u{AD}plan", "Winter\u{200B}fahrplan"],
      ["Winter fahrplan"]
    ),
    ("काम", ["आज का काम"], ["बारिश कम हुई", "कीमा"]),
    ("பால்", ["பால் விலை"], ["பல் வலி"]),
    ("كتاب", ["كِتَاب", "كتـاب"], []),
    ("strasse lodz", ["Straße in Łódź"], []),
    ("мой", ["МОЙ дом"], ["мои"]),
    ("rust", ["Rust🦀", "“Rust”—again", "Rust¹"], ["trust"]),
    ("🦀", ["Rust🦀"], ["Rust"]),
    ("xixe", ["Le XIXᵉ siècle"], []),
    ("co2", ["CO₂"], ["CO²"]),
    ("* \" ＂ -", [], ["a * b"]),
  ]

  @Test(arguments: cases)
  func aQueryFindsJustItsWords(query: String, found: [String], others: [String]) async throws {
    let rig = try await Rig()
    let items = (found + others).enumerated().map { item("\($0)", ["title": $1]) }
    rig.sandbox.offer("a", items)
    let keys: JSON = ["where": "mentions('\(query)')", "order_by": "position"]
    try rig.sandbox.configure(["a": rig.sandbox.api("a"), "f": filter(from: "a", keys: keys)])
    #expect(try await rig.once().complaints == "")
    let expected = found.indices.map(String.init)
    #expect(try rig.ids("f") == expected)
    #expect(try rig.cache.search(query).map(\.id).sorted() == expected)
  }

  @Test(arguments: 1...10) func anyPartOfARunIsFoundAndAnEditLeavesNothingBehind(seed: Int)
    async throws
  {
    var random = SeededGenerator(seed: seed)
    let pieces = ["天", "気", "の", "가", "각", "ก", "ก้", "、", " "]
    func text(_ length: Int, of count: Int) -> [String] {
      (0..<length).map { _ in pieces[random.int(0...count - 1)] }
    }
    let rig = try await Rig()
    try rig.sandbox.configure(["a": rig.sandbox.api("a")])
    for _ in 1...2 {
      let titles = (0..<30).map { _ in text(8, of: pieces.count) }
      rig.sandbox.offer("a", titles.enumerated().map { item("\($0)", ["title": $1.joined()]) })
      try await rig.once()
      for length in [1, 2, 2, 3, 3] {
        let query = text(length, of: 7)
        let expected = titles.indices.filter { titles[$0].contains(query) }
        #expect(try rig.cache.search(query.joined()).compactMap { Int($0.id) }.sorted() == expected)
      }
    }
    try rig.sandbox.tables.checkSearchIndex()
  }
}

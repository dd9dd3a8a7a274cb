import SyncCore
import SyncFakeOrigin
import Testing

struct JSONTests {
  @Test func keepsLargeNumbersAndTheOrderOfKeys() {
    let text = #"{"z":12345678901234567890123,"a":[1.5e3,true,null,"x"]}"#
    #expect(JSON(text: text)?.text == text)
  }

  @Test func repairsBrokenCharacters() throws {
    #expect(JSON(text: #""\ud83d\ude00 \ud83d \udc00\u0041""#)?.string == "😀 \u{FFFD} \u{FFFD}A")
    #expect(try JSON(parsing: [0x22, 0xFF, 0x22]).string == "\u{FFFD}")
  }

  @Test(arguments: [
    "", "[1,", "[1,]", "{\"a\" 1}", "01", "1.", "\"\\x\"", "\"\\u12", "nul", "[] []", "// no\n1",
  ])
  func refusesMalformedText(_ text: String) { #expect(JSON(text: text) == nil) }

  @Test func allowsCommentsAndTrailingCommasOnlyWhenLenient() throws {
    #expect(
      try JSON(parsing: Array("/* a */ {\"a\": [1,], // b\r\n}".utf8), lenient: true) == ["a": [1]])
  }

  @Test func namesThePlaceOfAMistakeAndTheDepthLimit() {
    #expect(throws: Failure(.invalidData, "line 2, column 4: expected a comma or ]")) {
      try JSON(parsing: Array("[\n 1 2]".utf8))
    }
    let deep = #expect(throws: Failure.self) {
      try JSON(parsing: [UInt8](repeating: 0x5B, count: 100_000))
    }
    #expect(deep?.description.contains("128 levels") == true)
  }

  @Test(arguments: 1...20) func anyStringSurvivesAndPrintsSafely(seed: Int) {
    var random = SeededGenerator(seed: seed)
    let scalars = (0..<200).compactMap { _ in
      Unicode.Scalar(random.int(random.chance(0.8) ? 0...200 : 0...0x10FFFF))
    }
    let json = JSON.string(String(String.UnicodeScalarView(scalars)))
    #expect(JSON(text: json.text) == json)
    #expect(!json.text.unicodeScalars.contains { $0.properties.generalCategory == .control })
  }
}

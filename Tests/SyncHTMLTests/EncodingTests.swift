import SyncCore
import SyncHTML
import Testing

struct EncodingTests {
  private static let yesInWindows1251: [UInt8] = [0xC4, 0xE0]

  @Test(
    arguments: [
      ("windows-1251", [0xC4, 0xE0], "Да"),
      ("KOI8-R", [0xE4, 0xC1], "Да"),
      ("GB2312", [0xD6, 0xD0, 0xE9, 0x46], "中镕"),
      ("ISO-8859-1", [0x93, 0xE9, 0x94, 0x80], "“é”€"),
      ("us-ascii", [0xE9], "é"),
      ("Shift_JIS", [0x87, 0x40, 0x93, 0xFA], "①日"),
      ("EUC-KR", [0x8C, 0x63], "똠"),
      ("Big5", [0xA4, 0xA4], "中"),
    ] as [(String, [UInt8], String)])
  func aLabelMeansItsSuperset(label: String, bytes: [UInt8], expected: String) throws {
    #expect(try text(bytes, declared: label) == expected)
    #expect(try text(bytes, header: label) == expected)
  }

  @Test func theDeclarationOutweighsTheHeaderUnlessItIsUnknown() throws {
    #expect(try text(Self.yesInWindows1251, declared: "windows-1251", header: "utf-8") == "Да")
    #expect(try text(Self.yesInWindows1251, declared: "klingon", header: "windows-1251") == "Да")
    #expect(try text(Array("é".utf8), declared: "latin1//IGNORE", header: "") == "é")
  }

  @Test func aByteOrderMarkOutweighsEveryLabel() throws {
    let document =
      "\u{FEFF}<?xml version='1.0' encoding='koi8-r'?><list><item><a>Да😀</a></item></list>"
    let littleEndian = document.utf16.flatMap { [UInt8($0 & 0xFF), UInt8($0 >> 8)] }
    let bigEndian = document.utf16.flatMap { [UInt8($0 >> 8), UInt8($0 & 0xFF)] }
    for bytes in [Array(document.utf8), littleEndian, bigEndian] {
      #expect(try ListReader.items(in: bytes, charset: "latin1").first?.first("a")?.text == "Да😀")
    }
  }

  @Test func aDeclarationThatCanBeReadIsNotInUTF16() throws {
    #expect(try text(Array("é".utf8), declared: "UTF-16") == "é")
    #expect(try text(Array("é".utf8), declared: "UCS-4") == "é")
  }

  @Test func aHeaderThatMakesNonsenseOfTheDocumentIsNamed() {
    let failure = Result { try text([], header: "utf-16") }.failure
    #expect(failure?.description.hasSuffix("no element in it, read as utf-16le") == true)
  }

  @Test func nothingIsGuessedFromTheContent() throws {
    #expect(try text(Array("é".utf8), declared: "ISO-8859-1") == "Ã©")
    #expect(try text(Self.yesInWindows1251) == "\u{FFFD}\u{FFFD}")
  }

  @Test func aBadByteCostsOneCharacter() throws {
    #expect(try text("é".utf8 + [0xFF] + "ü".utf8) == "é\u{FFFD}ü")
    #expect(try text([0xC4, 0x98, 0xE0], declared: "windows-1251") == "Д\u{FFFD}а")
    #expect(try text([0xD6, 0xD0, 0xD6], declared: "gbk") == "中\u{FFFD}")
  }

  @Test(arguments: [
    "<meta charset='windows-1251'>",
    "<META HTTP-EQUIV='Content-Type' CONTENT='text/html; charset=windows-1251'>",
  ])
  func aPageWithoutALabelInItsHeadersGoesByItsMeta(meta: String) throws {
    let page = "<html>\(meta)<link href='".utf8 + Self.yesInWindows1251 + "'>".utf8
    #expect(try HTMLHead(page, charset: nil).links.map(\.address) == ["Да"])
  }

  @Test func findsTheLabelInAContentType() {
    #expect("text/xml; a=b; CHARSET=\"koi8-r\"".charsetLabel == "koi8-r")
    #expect("text/xml".charsetLabel == nil)
  }

  private func text(
    _ bytes: [UInt8], declared: String? = nil, header: String? = nil
  ) throws -> String? {
    let declaration = declared.map { "<?xml version='1.0' encoding='\($0)'?>" } ?? ""
    let document = "\(declaration)<list><item><a>".utf8 + bytes + "</a></item></list>".utf8
    return try ListReader.items(in: document, charset: header).first?.first("a")?.text
  }
}

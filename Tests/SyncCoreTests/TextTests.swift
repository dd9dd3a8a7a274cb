import SyncCore
import Testing

struct TextTests {
  @Test func remoteTextCannotDriveATerminalOrForgeALine() {
    #expect("a\u{1B}[2J\u{9B}\u{202E}b\r\nc".printableLine == "a[2Jb c")
  }

  @Test func decodesTextHoweverItWasSaved() {
    let utf8Mark: [UInt8] = [0xEF, 0xBB, 0xBF]
    let utf16Mark: [UInt8] = [0xFF, 0xFE]
    let utf16: [UInt8] = [0xE9, 0, 0x21, 0]
    let latin1: [UInt8] = [0xE9, 0x21]
    #expect(decode(utf8Mark + "é!".utf8) == "é!")
    #expect(decode(utf16Mark + utf16) == "é!")
    #expect(decode(utf16) == "é!")
    #expect(decode(latin1) == "é!")
  }

  @Test func aClaimOfLatin1CountsLast() {
    let cyrillic: [UInt8] = [0xC4, 0xE0, 0x98]
    #expect(decode(cyrillic, labels: ["ISO-8859-1", "windows-1251"]) == "Да\u{FFFD}")
    #expect(decode(Array("é".utf8), labels: ["iso-8859-1"]) == "é")
  }

  private func decode(_ bytes: [UInt8], labels: [String] = []) -> String {
    String(utf8: Charset.utf8(from: bytes, labels: labels))
  }
}

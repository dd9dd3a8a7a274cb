import SyncCore
import Testing

/// Caches in the field hold these values.
struct ChecksumTests {
  @Test func textHasTheSameValueInEveryRelease() {
    #expect(Checksum("").hex == "02836c1f797c1bf4")
    #expect(Checksum("hn/top").hex == "281d8d4a2b013c4e")
    #expect(Checksum("more than one word, é").hex == "9327463ad7589797")
  }

  @Test func numbersAndNilsHaveTheSameValueInEveryRelease() {
    var checksum = Checksum()
    checksum.add(Int?.none)
    checksum.add(0)
    checksum.add(-1)
    checksum.add(String?.none)
    checksum.add("")
    #expect(checksum.hex == "6f96b93e70745ece")
  }
}

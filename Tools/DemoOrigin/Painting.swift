import Glibc
import SyncCore

/// Hills under a sky, in colours that follow from a seed. It stands in for a photograph.
struct Painting {
  private typealias Colour = SIMD3<Double>

  private static let width = 640
  private static let height = 360
  private static let ridgeCount = 4
  /// For the sky, and for the nearest hill.
  private static let palettes: [(sky: Colour, land: Colour)] = [
    ([250, 222, 179], [92, 58, 74]), ([205, 229, 240], [30, 74, 96]),
    ([232, 238, 204], [44, 88, 66]), ([246, 205, 190], [58, 62, 110]),
    ([214, 218, 240], [48, 52, 78]),
  ]

  private let number: Int

  init(seed: String) {
    number = Checksum(seed).value & 0xFFFF
  }

  /// As a BMP file, which needs no compression. Its rows go from the bottom up.
  var bitmap: [UInt8] {
    let headerSize = 54
    let planesAndBits = 1 | 24 << 16
    let fields = [
      headerSize + 3 * Self.width * Self.height, 0, headerSize,
      40, Self.width, Self.height, planesAndBits, 0, 0, 0, 0, 0, 0,
    ]
    var bytes = Array("BM".utf8)
    for field in fields { bytes += (0..<4).map { UInt8(truncatingIfNeeded: field >> (8 * $0)) } }
    let skylines = (0..<Self.width).map { ridges(at: Double($0) / Double(Self.width)) }
    for row in 0..<Self.height {
      for skyline in skylines {
        let colour = colour(atHeight: Double(row) / Double(Self.height), under: skyline)
        bytes += [UInt8(colour.z), UInt8(colour.y), UInt8(colour.x)]
      }
    }
    return bytes
  }

  /// Their heights from 0 to 1, the nearest first.
  private func ridges(at x: Double) -> [Double] {
    (1...Self.ridgeCount).map { ridge in
      let phase = Double(number * ridge % 628) / 100
      let waves = 0.07 * sin(x * Double(3 + ridge) + phase) + 0.02 * sin(x * 17 + 3 * phase)
      return 0.06 + 0.14 * Double(ridge) + waves
    }
  }

  private func colour(atHeight y: Double, under skyline: [Double]) -> Colour {
    let palette = Self.palettes[number % Self.palettes.count]
    let ridge = skyline.firstIndex { y < $0 } ?? Self.ridgeCount
    let haze = Double(ridge) / Double(Self.ridgeCount)
    return palette.land + (palette.sky - palette.land) * haze
  }
}

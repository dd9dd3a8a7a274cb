import CSyncSystem
import Glibc

/// What `strptime` reads from the start of a text.
struct DateScan {
  let fields: tm
  /// The text that follows.
  let rest: String

  /// Applies the first format that fits.
  init?(_ text: String, formats: String...) {
    for format in formats {
      var fields = tm()
      let rest: String? = text.withCString { start in
        guard let end = strptime(start, format, &fields) else { return nil }
        return String(cString: end)
      }
      if let rest {
        self.fields = fields
        self.rest = rest
        return
      }
    }
    return nil
  }

  /// The fields, taken as UTC.
  var unixSeconds: Int {
    var fields = fields
    return timegm(&fields)
  }
}

import Glibc
import SyncCore

extension Duration {
  /// As libevent takes a delay.
  var timeValue: timeval {
    let microseconds = Int(clamping: seconds * 1_000_000)
    return timeval(tv_sec: microseconds / 1_000_000, tv_usec: microseconds % 1_000_000)
  }
}

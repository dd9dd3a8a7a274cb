import CSyncSystem
import Glibc
import SyncStore

// A limit on file size is to be an error that can be reported, not a silent death.
signal(SIGXFSZ, SIG_IGN)
// Left alone, glibc raises this threshold to 32 MB, and each thread then keeps the room of the
// largest document that it has seen.
mallopt(M_MMAP_THRESHOLD, 1 << 20)
mallopt(M_TRIM_THRESHOLD, 2 << 20)
Store.prepareProcess()
raiseDescriptorLimit(to: 16384)

Commands.program.main()

/// As far as the hard limit allows.
func raiseDescriptorLimit(to wanted: rlim_t) {
  let resource = Int32(RLIMIT_NOFILE.rawValue)
  var limit = rlimit()
  guard getrlimit(resource, &limit) == 0 else { return }
  limit.rlim_cur = max(limit.rlim_cur, min(limit.rlim_max, wanted))
  setrlimit(resource, &limit)
}

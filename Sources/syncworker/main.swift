import CSyncSystem
import Glibc
import SyncEngine
import SyncSQLite

// A limit on file size is to be an error that can be reported, not a silent death.
signal(SIGXFSZ, SIG_IGN)
// libcurl converts international host names from the locale's character set.
setlocale(LC_CTYPE, "C.UTF-8")
QuotaDay.prepareZone()
Connection.disableMemoryStatistics()
sync_tune_allocator()

var descriptors = rlimit()
if getrlimit(Int32(RLIMIT_NOFILE.rawValue), &descriptors) == 0 {
  descriptors.rlim_cur = max(descriptors.rlim_cur, min(descriptors.rlim_max, 16384))
  setrlimit(Int32(RLIMIT_NOFILE.rawValue), &descriptors)
}

Commands.program.main()

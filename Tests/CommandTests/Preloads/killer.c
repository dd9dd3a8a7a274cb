// Kills the process halfway through its write number KILL_AT_WRITE to any of SQLite's files.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

ssize_t pwrite64(int file, const void *bytes, size_t count, off64_t offset) {
  static long number;
  __typeof__(pwrite64) *write_at = dlsym(RTLD_NEXT, "pwrite64");
  const char *last = getenv("KILL_AT_WRITE");
  if (last == NULL || ++number != atol(last)) return write_at(file, bytes, count, offset);
  ssize_t written = write_at(file, bytes, count / 2, offset);
  kill(getpid(), SIGKILL);
  return written;
}

// Just before the first write-ahead log is opened, the folder "cache" goes away.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

int open64(const char *path, int flags, ...) {
  static bool is_done;
  if (!is_done && strstr(path, ".db-wal")) {
    is_done = rename("cache", "removed") == 0;
    dprintf(STDOUT_FILENO, "removed\n");
  }
  va_list rest;
  va_start(rest, flags);
  mode_t mode = flags & O_CREAT ? va_arg(rest, mode_t) : 0;
  va_end(rest);
  __typeof__(open64) *open_file = dlsym(RTLD_NEXT, "open64");
  return open_file(path, flags, mode);
}

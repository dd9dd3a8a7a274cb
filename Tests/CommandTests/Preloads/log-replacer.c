// At the first write to a write-ahead log, that file is deleted and an empty one takes its name, as happens when a
// user removes it just then and a reader that may write the folder comes by.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <fcntl.h>
#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static bool replace_if_log(int file) {
  char link[64], path[PATH_MAX] = "";
  snprintf(link, sizeof link, "/proc/self/fd/%d", file);
  ssize_t length = readlink(link, path, sizeof path - 1);
  if (length < 4 || strcmp(path + length - 4, "-wal") != 0) return false;
  unlink(path);
  close(creat(path, 0644));
  dprintf(STDOUT_FILENO, "replaced\n");
  return true;
}

ssize_t pwrite64(int file, const void *bytes, size_t count, off64_t offset) {
  static bool is_done;
  if (!is_done) is_done = replace_if_log(file);
  __typeof__(pwrite64) *write_at = dlsym(RTLD_NEXT, "pwrite64");
  return write_at(file, bytes, count, offset);
}

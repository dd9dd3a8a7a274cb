// A resolver that asks nobody: a name that starts with "hang" never resolves, and any other is 127.0.0.1.
// A lookup of IPv6 addresses alone never ends either, as behind a router that drops such queries.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <netdb.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

int getaddrinfo(const char *name, const char *service, const struct addrinfo *hints, struct addrinfo **result) {
  if (strncmp(name, "hang", 4) == 0) {
    dprintf(STDOUT_FILENO, "%s\n", name);
    for (;;) pause();
  }
  while (hints && hints->ai_family == AF_INET6) pause();
  __typeof__(getaddrinfo) *resolve = dlsym(RTLD_NEXT, "getaddrinfo");
  return resolve("127.0.0.1", service, hints, result);
}

// A thread that wakes another loses the processor for a while, as it may on a busy machine.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <semaphore.h>
#include <unistd.h>

int sem_post(sem_t *semaphore) {
  int (*post)(sem_t *) = dlsym(RTLD_NEXT, "sem_post");
  int result = post(semaphore);
  usleep(50 * 1000);
  return result;
}

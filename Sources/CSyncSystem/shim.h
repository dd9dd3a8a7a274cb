// The parts of glibc that Swift's Glibc module hides or cannot call.
#include <errno.h>
#include <fcntl.h>
#include <iconv.h>
#include <malloc.h>
#include <signal.h>
#include <spawn.h>
#include <stdbool.h>
#include <sys/inotify.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>
#include <wchar.h>

// Declared by glibc only under feature macros that the module does not set.
extern char *strptime(const char *text, const char *format, struct tm *time);
extern int wcwidth(wchar_t character);
extern int memfd_create(const char *name, unsigned int flags);
extern int sync_file_range(int file, long long start, long long size, unsigned int flags);
extern void *memmem(const void *bytes, size_t size, const void *part, size_t part_size);
extern int pipe2(int ends[2], int flags);
extern int posix_spawn_file_actions_addchdir_np(posix_spawn_file_actions_t *actions, const char *path);
extern int posix_spawn_file_actions_addclosefrom_np(posix_spawn_file_actions_t *actions, int first);

// A descriptor that becomes readable when the process ends.
static inline int sync_open_process(pid_t process) { return syscall(SYS_pidfd_open, process, 0); }

// Has the kernel send SIGKILL to a process group when the other end of this pipe is closed.
static inline void sync_kill_group_at_hangup(int end, pid_t group) {
  const int set_signal = 10;
  fcntl(end, F_SETOWN, -group);
  fcntl(end, set_signal, SIGKILL);
  fcntl(end, F_SETFL, O_ASYNC);
}

// Locks of an open file description. Unlike flock, they can be observed without being taken.
enum { SYNC_OFD_GETLK = 36, SYNC_OFD_SETLK = 37 };

static inline int sync_lock_byte(int file, int byte, int locked) {
  struct flock lock = {.l_type = locked ? F_WRLCK : F_UNLCK, .l_start = byte, .l_len = 1};
  return fcntl(file, SYNC_OFD_SETLK, &lock);
}

static inline int sync_byte_is_locked(int file, int byte) {
  struct flock lock = {.l_type = F_RDLCK, .l_start = byte, .l_len = 1};
  return fcntl(file, SYNC_OFD_GETLK, &lock) == 0 && lock.l_type != F_UNLCK;
}

static inline int sync_terminal_columns(int file) {
  struct winsize size;
  return ioctl(file, TIOCGWINSZ, &size) == 0 ? size.ws_col : 0;
}

// One call of iconv, which wants its input mutable though it never writes to it.
typedef struct {
  long read, written;
  bool is_at_bad_byte;
} sync_iconv_step;

static inline sync_iconv_step sync_iconv(iconv_t converter, const void *input, size_t size,
                                         unsigned char *output, size_t room) {
  char *from = (char *)input, *to = (char *)output;
  bool is_bad = iconv(converter, &from, &size, &to, &room) == (size_t)-1 && errno != E2BIG;
  return (sync_iconv_step){from - (char *)input, to - (char *)output, is_bad};
}

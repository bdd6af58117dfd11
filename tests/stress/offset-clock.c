// Preloaded, it adds the seconds in OFFSET_FILE to one process's wall clock. libfaketime deadlocks in workerd.
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

static volatile int *offset;

__attribute__((constructor)) static void map(void) {
  int file = open(OFFSET_FILE, O_RDONLY);
  if (file < 0) return;
  offset = mmap(0, sizeof *offset, PROT_READ, MAP_SHARED, file, 0);
  close(file);
}

int clock_gettime(clockid_t clock, struct timespec *now) {
  int result = syscall(SYS_clock_gettime, clock, now);
  if (offset && (clock == CLOCK_REALTIME || clock == CLOCK_REALTIME_COARSE)) now->tv_sec += *offset;
  return result;
}

int gettimeofday(struct timeval *restrict now, void *restrict zone) {
  int result = syscall(SYS_gettimeofday, now, zone);
  if (offset) now->tv_sec += *offset;
  return result;
}

#include "support/memory.h"

#include <malloc.h>
#include <unistd.h>

#include <fstream>

namespace irnav {

size_t residentBytes() {
  size_t totalPages = 0;
  size_t residentPages = 0;
  std::ifstream("/proc/self/statm") >> totalPages >> residentPages;
  return residentPages * static_cast<size_t>(sysconf(_SC_PAGESIZE));
}

void keepFreeMemory() {
#ifdef __GLIBC__
  mallopt(M_MMAP_THRESHOLD, 32 * limits::kMiB);  // the most that it takes
  mallopt(M_TRIM_THRESHOLD, 64 * limits::kMiB);
  mallopt(M_TOP_PAD, 4 * limits::kMiB);
#endif
}

void returnFreeMemory() {
#ifdef __GLIBC__
  malloc_trim(0);
#endif
}

}  // namespace irnav

#include "wide_hash.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#ifdef __AVX512F__
void addWithAvx512(void* state, const char* bytes, size_t size) { XXH3_128bits_update(state, bytes, size); }
uint64_t hashWithAvx512(const char* bytes, size_t size) { return XXH3_64bits(bytes, size); }
#else
void addWithAvx2(void* state, const char* bytes, size_t size) { XXH3_128bits_update(state, bytes, size); }
uint64_t hashWithAvx2(const char* bytes, size_t size) { return XXH3_64bits(bytes, size); }
#endif

// xxHash picks its vector width when it is compiled, so wide_hash.c is built once for each width.
#pragma once

#ifdef __cplusplus
#include <cstddef>
extern "C" {
#else
#include <stddef.h>
#endif
void addWithAvx2(void* state, const char* bytes, size_t size);
void addWithAvx512(void* state, const char* bytes, size_t size);
#ifdef __cplusplus
}
#endif

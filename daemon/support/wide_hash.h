// xxHash picks its vector width when it is compiled, so wide_hash.c is built once for each width.
#pragma once

#ifdef __cplusplus
#include <cstddef>
#include <cstdint>
extern "C" {
#else
#include <stddef.h>
#include <stdint.h>
#endif
uint64_t hashWithAvx2(const char* bytes, size_t size);
uint64_t hashWithAvx512(const char* bytes, size_t size);
void addWithAvx2(void* state, const char* bytes, size_t size);
void addWithAvx512(void* state, const char* bytes, size_t size);
#ifdef __cplusplus
}
#endif

// xxHash picks its vector width when it is compiled, so wide_hash.c is built once for each width.
#pragma once

#include <cstddef>

extern "C" {
void addWithAvx2(void* state, const char* bytes, size_t size);
void addWithAvx512(void* state, const char* bytes, size_t size);
}

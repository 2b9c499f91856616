#include "support/hash.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "support/wide_hash.h"

#ifdef __aarch64__
static_assert(XXH_VECTOR != XXH_SCALAR, "xxHash has fallen back to scalar code");
#endif

namespace irnav {

Hash hashOf(std::string_view text) {
#ifdef __x86_64__
  // xxHash uses no vectors for less.
  if (text.size() > XXH3_MIDSIZE_MAX) {
    if (__builtin_cpu_supports("avx512f")) return hashWithAvx512(text.data(), text.size());
    if (__builtin_cpu_supports("avx2")) return hashWithAvx2(text.data(), text.size());
  }
#endif
  return XXH3_64bits(text.data(), text.size());
}

Digester::Digester() : state_(std::make_shared<XXH3_state_t>()) {
  XXH3_128bits_reset(static_cast<XXH3_state_t*>(state_.get()));
}

void Digester::add(std::string_view bytes) {
  bytesAdded_ += bytes.size();
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx512f")) return addWithAvx512(state_.get(), bytes.data(), bytes.size());
  if (__builtin_cpu_supports("avx2")) return addWithAvx2(state_.get(), bytes.data(), bytes.size());
#endif
  XXH3_128bits_update(static_cast<XXH3_state_t*>(state_.get()), bytes.data(), bytes.size());
}

Digest Digester::digest() const {
  const XXH128_hash_t hash = XXH3_128bits_digest(static_cast<const XXH3_state_t*>(state_.get()));
  return {hash.low64, hash.high64};
}

}  // namespace irnav

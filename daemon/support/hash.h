#pragma once

#include <cstdint>
#include <memory>
#include <string_view>

namespace irnav {

using Hash = uint64_t;

Hash hashOf(std::string_view text);

// Order matters: mix(a, b) != mix(b, a).
constexpr Hash mix(Hash seed, Hash value) {
  Hash mixed = (seed ^ (seed >> 29)) * 0xBF58476D1CE4E5B9ULL + value + 0x9E3779B97F4A7C15ULL;
  mixed = (mixed ^ (mixed >> 32)) * 0x94D049BB133111EBULL;
  return mixed ^ (mixed >> 31);
}

template <typename... More>
constexpr Hash mix(Hash seed, Hash value, Hash next, More... more) {
  return mix(mix(seed, value), next, more...);
}

// 128 bits over a file's whole content: what lets two files count as one.
struct Digest {
  uint64_t low = 0;
  uint64_t high = 0;
  bool operator==(const Digest&) const = default;
};

class Digester {
 public:
  Digester();
  void add(std::string_view bytes);
  uint64_t bytesAdded() const { return bytesAdded_; }
  Digest digest() const;

 private:
  std::shared_ptr<void> state_;
  uint64_t bytesAdded_ = 0;
};

}  // namespace irnav

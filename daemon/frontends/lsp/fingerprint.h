// A fingerprint tells whether an editor's buffer holds the text of a file, without keeping either. It ignores
// what editors change on loading: a byte order mark, carriage returns, and the line ends at the very end.
#pragma once

#include <cstdint>
#include <string_view>

#include "support/hash.h"

namespace irnav::lsp {

struct Fingerprint {
  Digest digest;
  uint64_t lines = 0;  // 0 for an empty text
  bool operator==(const Fingerprint&) const = default;
};

class Fingerprinter {
 public:
  void add(std::string_view bytes);
  Fingerprint fingerprint() const;

 private:
  void addWithoutReturns(std::string_view bytes);

  Digester digester_;
  uint64_t lineEnds_ = 0;
  uint64_t heldLineEnds_ = 0;  // they count only once text follows
};

Fingerprint fingerprintOf(std::string_view text);

}  // namespace irnav::lsp

#include "frontends/lsp/fingerprint.h"

#include <algorithm>

namespace irnav::lsp {
namespace {

// Counting in a byte lets the compiler compare a whole vector at a time, which std::count does not.
uint64_t countLineEnds(std::string_view text) {
  constexpr size_t kMostInAByte = 240;
  uint64_t total = 0;
  for (size_t at = 0; at < text.size(); at += kMostInAByte) {
    uint8_t count = 0;
    for (const char byte : text.substr(at, kMostInAByte)) count += byte == '\n' ? 1 : 0;
    total += count;
  }
  return total;
}

}  // namespace

void Fingerprinter::add(std::string_view bytes) {
  if (digester_.bytesAdded() == 0) {
    bytes.remove_prefix(std::min(bytes.find_first_not_of("\xEF\xBB\xBF\r"), bytes.size()));
  }
  while (!bytes.empty()) {
    const size_t end = std::min(bytes.find('\r'), bytes.size());
    addWithoutReturns(bytes.substr(0, end));
    bytes.remove_prefix(std::min(end + 1, bytes.size()));
  }
}

void Fingerprinter::addWithoutReturns(std::string_view bytes) {
  const std::string_view text = bytes.substr(0, bytes.find_last_not_of('\n') + 1);
  if (!text.empty()) {
    lineEnds_ += heldLineEnds_ + countLineEnds(text);
    for (; heldLineEnds_ > 0; --heldLineEnds_) digester_.add("\n");
    digester_.add(text);
  }
  heldLineEnds_ += bytes.size() - text.size();
}

Fingerprint Fingerprinter::fingerprint() const {
  return {digester_.digest(), digester_.bytesAdded() == 0 ? 0 : lineEnds_ + 1};
}

Fingerprint fingerprintOf(std::string_view text) {
  Fingerprinter fingerprinter;
  fingerprinter.add(text);
  return fingerprinter.fingerprint();
}

}  // namespace irnav::lsp

#include "support/atom.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <charconv>
#include <cstring>
#include <optional>
#include <tuple>

#include "support/text.h"

namespace irnav {

namespace {

constexpr size_t kMostDigits = 6;
constexpr size_t kNumbers = 1000000;

std::optional<uint32_t> numberOf(std::string_view name) {
  if (name[0] != '%' || name.size() < 2 || name.size() > 1 + kMostDigits ||
      (name.size() > 2 && name[1] == '0'))
    return std::nullopt;
  uint32_t number = 0;
  for (const char digit : name.substr(1)) {
    if (!isDigit(digit)) return std::nullopt;
    number = number * 10 + (digit - '0');
  }
  return number;
}

}  // namespace

// Spelt out a page at a time, when first asked for, and kept for good: 24 MB if a dump has a million.
Atom AtomPool::numbered(uint32_t number) {
  struct Name {
    Atom::Record record;
    std::array<char, 1 + kMostDigits> text;
  };
  constexpr uint32_t kPage = 250;
  static std::array<std::atomic<const Name*>, kNumbers / kPage> pages;
  std::atomic<const Name*>& slot = pages[number / kPage];
  if (slot == nullptr) {
    auto page = std::make_unique<std::array<Name, kPage>>();
    uint32_t next = number - number % kPage;
    for (auto& [record, text] : *page) {
      text[0] = '%';
      const std::string_view name(text.data(),
                                  std::to_chars(&text[1], text.data() + text.size(), next++).ptr);
      record = {hashOf(name), static_cast<uint32_t>(name.size())};
    }
    if (const Name* none = nullptr; slot.compare_exchange_strong(none, page->data()))
      std::ignore = page.release();
  }
  return Atom(&slot.load()[number % kPage].record);
}

AtomId AtomPool::internId(std::string_view text) {
  if (text.empty()) return 0;
  if (const auto number = numberOf(text)) return *number * 2 + 1;
  if (records_.size() * 2 >= table_.size()) growTable();
  const Hash hash = hashOf(text);
  const size_t mask = table_.size() - 1;
  const auto shortHash = static_cast<uint32_t>(hash);
  size_t slot = shortHash & mask;
  for (; table_[slot].id != 0; slot = (slot + 1) & mask) {
    if (table_[slot].hash == shortHash && at(table_[slot].id).text() == text) return table_[slot].id;
  }
  records_.push_back(store(text, hash));
  table_[slot] = {shortHash, static_cast<AtomId>(2 * records_.size())};
  return table_[slot].id;
}

const Atom::Record* AtomPool::store(std::string_view text, Hash hash) {
  constexpr size_t kUnit = sizeof(Atom::Record);
  const size_t units = 1 + (text.size() + kUnit - 1) / kUnit;
  if (blocks_.empty() || blocks_.back().capacity() - blocks_.back().size() < units) {
    // Blocks start small, since a folder can hold thousands of tiny files.
    const size_t usual = size_t{32} << std::min<size_t>(blocks_.size(), 6);
    blocks_.emplace_back().reserve(std::max(units, usual));
  }
  auto& block = blocks_.back();
  block.resize(block.size() + units);
  Atom::Record* record = &block[block.size() - units];
  *record = {hash, static_cast<uint32_t>(text.size())};
  std::memcpy(record + 1, text.data(), text.size());
  return record;
}

void AtomPool::growTable() {
  table_.assign(std::bit_ceil(records_.size() * 4 + 64), {});
  const size_t mask = table_.size() - 1;
  AtomId id = 0;
  for (const Atom::Record* record : records_) {
    const auto shortHash = static_cast<uint32_t>(record->hash);
    size_t slot = shortHash & mask;
    while (table_[slot].id != 0) slot = (slot + 1) & mask;
    table_[slot] = {shortHash, id += 2};
  }
}

void AtomPool::shrink() {
  table_ = std::vector<Slot>();
  records_.shrink_to_fit();
}

size_t AtomPool::memoryBytes() const {
  size_t bytes = records_.capacity() * sizeof(void*) + table_.capacity() * sizeof(Slot);
  for (const auto& block : blocks_) bytes += block.capacity() * sizeof(Atom::Record);
  return bytes;
}

}  // namespace irnav

#include "support/atom.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <charconv>
#include <cstring>
#include <tuple>

namespace irnav {

// Spelt out a page at a time, when first asked for, and kept for good: 24 MB if a dump has a million.
Atom AtomPool::numbered(uint32_t number) {
  struct Name {
    Atom::Record record;
    std::array<char, kMostDigits> rest;
  };
  constexpr size_t kNumbers = 1000000;
  constexpr uint32_t kPage = 250;
  static std::array<std::atomic<const Name*>, kNumbers / kPage> pages;
  std::atomic<const Name*>& slot = pages[number / kPage];
  if (slot == nullptr) {
    auto page = std::make_unique<std::array<Name, kPage>>();
    uint32_t next = number - number % kPage;
    for (Name& each : *page) {
      char* const text = reinterpret_cast<char*>(&each) + Atom::kTextOffset;
      text[0] = '%';
      const std::string_view name(text, std::to_chars(text + 1, text + 1 + kMostDigits, next++).ptr);
      each.record.hash = hashOf(name);
      each.record.size = static_cast<uint32_t>(name.size());
    }
    if (const Name* none = nullptr; slot.compare_exchange_strong(none, page->data()))
      std::ignore = page.release();
  }
  return Atom(&slot.load()[number % kPage].record);
}

// Texts with equal hashes count as equal, as their atoms do.
AtomId AtomPool::lookUp(std::string_view text) {
  const Hash hash = hashOf(text);
  const auto [id, isNew] = ids_.tryAdd(hash, 2 * (records_.size() + 1));
  if (isNew) records_.push_back(store(text, hash));
  return id;
}

AtomId AtomPool::addId(std::string_view text) {
  if (text.empty()) return 0;
  records_.push_back(store(text, hashOf(text)));
  return 2 * records_.size();
}

const Atom::Record* AtomPool::store(std::string_view text, Hash hash) {
  constexpr size_t kUnit = alignof(Atom::Record);
  const size_t bytes = (Atom::kTextOffset + text.size() + kUnit - 1) / kUnit * kUnit;
  if (free_.size() < bytes) {
    // Blocks start small, since a folder can hold thousands of tiny files.
    const size_t size = std::max(bytes, size_t{512} << std::min<size_t>(blocks_.size(), 6));
    // NOLINTNEXTLINE(modernize-avoid-c-arrays)
    free_ = {blocks_.emplace_back(std::make_unique_for_overwrite<std::byte[]>(size)).get(), size};
    blockBytes_ += size;
  }
  const auto* record = new (free_.data()) Atom::Record{hash, static_cast<uint32_t>(text.size())};
  std::memcpy(free_.data() + Atom::kTextOffset, text.data(), text.size());
  free_ = free_.subspan(bytes);
  return record;
}

void AtomPool::shrink() {
  ids_ = HashTable<AtomId>();
  records_.shrink_to_fit();
}

size_t AtomPool::memoryBytes() const {
  return blockBytes_ + records_.capacity() * sizeof(void*) + ids_.memoryBytes();
}

}  // namespace irnav

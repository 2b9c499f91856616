// Interned text. An atom carries its hash, so atoms of two dumps compare and mix without touching their
// bytes.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "support/hash.h"
#include "support/hash_table.h"
#include "support/text.h"

namespace irnav {

// Valid while the pool that made it lives. The empty atom has hash 0.
class Atom {
 public:
  Atom() = default;
  bool empty() const { return record_ == nullptr; }
  Hash hash() const { return empty() ? 0 : record_->hash; }
  std::string_view text() const {
    return empty() ? std::string_view()
                   : std::string_view(reinterpret_cast<const char*>(record_) + kTextOffset, record_->size);
  }
  bool operator==(const Atom& other) const { return hash() == other.hash(); }

 private:
  friend class AtomPool;
  struct Record {
    Hash hash;
    uint32_t size;
    std::array<char, 4> start;  // The rest of the text follows.
  };
  static constexpr size_t kTextOffset = offsetof(Record, start);
  explicit Atom(const Record* record) : record_(record) {}
  const Record* record_ = nullptr;
};

// Half the size of an Atom, for tables that are kept for every file. 0 is the empty text.
// Most names are %0, %1 and so on, in every dump. Those get odd ids, and no pool stores them.
using AtomId = uint32_t;

class AtomPool {
 public:
  Atom intern(std::string_view text) { return at(internId(text)); }
  AtomId internId(std::string_view text) {
    if (text.empty()) return 0;
    const AtomId id = text[0] == '%' ? idOfNumbered(text) : 0;
    return id != 0 ? id : lookUp(text);
  }
  // For text that seldom repeats: it is stored without looking for it. Equal texts still give equal atoms.
  Atom add(std::string_view text) { return text.empty() ? Atom() : Atom(store(text, hashOf(text))); }
  AtomId addId(std::string_view text);  // Equal texts give different ids.
  Atom at(AtomId id) const {
    if (id % 2 == 1) return numbered(id / 2);
    return id == 0 ? Atom() : Atom(records_[id / 2 - 1]);
  }

  // Drops the lookup table, so a text that is interned afterwards is stored again.
  void shrink();
  size_t memoryBytes() const;

 private:
  static constexpr size_t kMostDigits = 6;

  // 0 unless the text after the `%` is a number.
  static AtomId idOfNumbered(std::string_view name) {
    if (name.size() < 2 || name.size() > 1 + kMostDigits || (name.size() > 2 && name[1] == '0')) return 0;
    uint32_t number = 0;
    for (const char digit : name.substr(1)) {
      if (!isDigit(digit)) return 0;
      number = number * 10 + (digit - '0');
    }
    return number * 2 + 1;
  }

  static Atom numbered(uint32_t number);
  AtomId lookUp(std::string_view text);
  const Atom::Record* store(std::string_view text, Hash hash);

  std::vector<std::unique_ptr<std::byte[]>> blocks_;  // NOLINT(modernize-avoid-c-arrays): a vector zeroes
  std::span<std::byte> free_;                         // the rest of the last block
  size_t blockBytes_ = 0;
  std::vector<const Atom::Record*> records_;
  HashTable<AtomId> ids_;
};

}  // namespace irnav

// Interned text. An atom carries its hash, so atoms of two dumps compare and mix without touching their
// bytes.
#pragma once

#include <cstdint>
#include <memory>
#include <string_view>
#include <vector>

#include "support/hash.h"

namespace irnav {

// Valid while the pool that made it lives. The empty atom has hash 0.
class Atom {
 public:
  Atom() = default;
  bool empty() const { return record_ == nullptr; }
  Hash hash() const { return empty() ? 0 : record_->hash; }
  std::string_view text() const {
    return empty() ? std::string_view()
                   : std::string_view(reinterpret_cast<const char*>(record_ + 1), record_->size);
  }
  bool operator==(const Atom& other) const { return hash() == other.hash(); }

 private:
  friend class AtomPool;
  struct Record {
    Hash hash;
    uint32_t size;
  };
  explicit Atom(const Record* record) : record_(record) {}
  const Record* record_ = nullptr;
};

// Half the size of an Atom, for tables that are kept for every file. 0 is the empty text.
// Most names are %0, %1 and so on, in every dump. Those get odd ids, and no pool stores them.
using AtomId = uint32_t;

class AtomPool {
 public:
  Atom intern(std::string_view text) { return at(internId(text)); }
  AtomId internId(std::string_view text);
  // For text that seldom repeats: it is stored without looking for it. Equal texts still give equal atoms.
  Atom add(std::string_view text) { return text.empty() ? Atom() : Atom(store(text, hashOf(text))); }
  Atom at(AtomId id) const {
    if (id % 2 == 1) return numbered(id / 2);
    return id == 0 ? Atom() : Atom(records_[id / 2 - 1]);
  }

  // Drops the lookup table. Interning afterwards builds it again.
  void shrink();
  size_t memoryBytes() const;

 private:
  // Part of the hash stands beside the id, so that passing over a slot does not touch its record.
  struct Slot {
    uint32_t hash = 0;
    AtomId id = 0;
  };

  static Atom numbered(uint32_t number);
  const Atom::Record* store(std::string_view text, Hash hash);
  void growTable();

  std::vector<std::vector<Atom::Record>> blocks_;
  std::vector<const Atom::Record*> records_;
  std::vector<Slot> table_;
};

}  // namespace irnav

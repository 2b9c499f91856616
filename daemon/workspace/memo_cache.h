// Results that are worth keeping but can be made again, dropped least recently used first.
#pragma once

#include <atomic>
#include <list>
#include <memory>
#include <mutex>
#include <unordered_map>

#include "support/hash.h"

namespace irnav {

class MemoCache {
 public:
  std::shared_ptr<const void> find(Hash key);
  void put(Hash key, std::shared_ptr<const void> value, size_t bytes);
  void shrinkTo(size_t bytes);
  size_t memoryBytes() const { return memoryBytes_; }

 private:
  struct Entry {
    Hash key;
    std::shared_ptr<const void> value;
    size_t bytes;
  };
  void erase(std::list<Entry>::iterator entry);

  std::mutex mutex_;
  std::list<Entry> byUse_;  // most recent first
  std::unordered_map<Hash, std::list<Entry>::iterator> byKey_;
  std::atomic<size_t> memoryBytes_ = 0;
};

}  // namespace irnav

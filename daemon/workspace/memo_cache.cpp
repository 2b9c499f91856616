#include "workspace/memo_cache.h"

namespace irnav {

std::shared_ptr<const void> MemoCache::find(Hash key) {
  const std::scoped_lock lock(mutex_);
  const auto found = byKey_.find(key);
  if (found == byKey_.end()) return nullptr;
  byUse_.splice(byUse_.begin(), byUse_, found->second);
  return found->second->value;
}

void MemoCache::put(Hash key, std::shared_ptr<const void> value, size_t bytes) {
  constexpr size_t kOverhead = 128;
  const std::scoped_lock lock(mutex_);
  if (const auto old = byKey_.find(key); old != byKey_.end()) erase(old->second);
  byUse_.push_front({key, std::move(value), bytes + kOverhead});
  byKey_[key] = byUse_.begin();
  memoryBytes_ += byUse_.front().bytes;
}

void MemoCache::shrinkTo(size_t bytes) {
  if (memoryBytes_ <= bytes) return;
  const std::scoped_lock lock(mutex_);
  while (memoryBytes_ > bytes) erase(std::prev(byUse_.end()));
}

void MemoCache::erase(std::list<Entry>::iterator entry) {
  memoryBytes_ -= entry->bytes;
  byKey_.erase(entry->key);
  byUse_.erase(entry);
}

}  // namespace irnav

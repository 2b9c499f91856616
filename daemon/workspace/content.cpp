#include "workspace/content.h"

#include "support/error.h"

namespace irnav {

Content::Content(const Reader& reader, Digest digest, Dump dump, std::atomic<size_t>& totalBytes)
    : reader_(reader), digest_(digest), dump_(std::move(dump)), totalBytes_(totalBytes) {
  grow(dump_.memoryBytes());
}

Content::~Content() { totalBytes_ -= memoryBytes_; }

void Content::grow(size_t bytes) {
  memoryBytes_ += bytes;
  totalBytes_ += bytes;
}

const Traits& Content::traits(const Task& task, const std::function<Traits()>& read) {
  if (hasTraits_) return traits_;
  std::unique_lock lock(readingTraits_, std::try_to_lock);
  if (!lock) {
    const LentCore lent(task);
    lock.lock();
  }
  if (!hasTraits_) {
    traits_ = read();
    grow(traits_.memoryBytes());
    hasTraits_ = true;
  }
  return traits_;
}

std::shared_ptr<Content> ContentStore::obtain(const Reader& reader, const Source& stage, const Task& task) {
  const auto keyOf = [&](const Digest& digest) {
    return Key(&reader, stage.size(), digest.low, digest.high);
  };
  if (knowsSize(reader, stage.size())) {
    if (auto known = find(keyOf(stage.digest()))) return known;
  }

  ++scans_;
  Digester digester;
  Dump dump = reader.scan(stage.feeding(digester), task);
  const Digest digest = stage.finishDigest(digester);
  // A file that is only growing still holds what was read. One that is being rewritten may have given a
  // mixture.
  if ((stage.hasChanged() || !stage.stamp().isSettled()) && stage.digest() != digest) {
    throw FileChanged(stage.path() + " keeps changing while it is being read");
  }
  return insert(keyOf(digest), std::make_shared<Content>(reader, digest, std::move(dump), memoryBytes_));
}

bool ContentStore::knowsSize(const Reader& reader, uint64_t size) {
  const std::scoped_lock lock(mutex_);
  const auto last = contents_.lower_bound({&reader, size + 1, 0, 0});
  for (auto each = contents_.lower_bound({&reader, size, 0, 0}); each != last; ++each) {
    if (!each->second.expired()) return true;
  }
  return false;
}

std::shared_ptr<Content> ContentStore::find(const Key& key) {
  const std::scoped_lock lock(mutex_);
  const auto found = contents_.find(key);
  return found == contents_.end() ? nullptr : found->second.lock();
}

std::shared_ptr<Content> ContentStore::insert(const Key& key, std::shared_ptr<Content> content) {
  const std::scoped_lock lock(mutex_);
  if (contents_.size() >= sweepAt_) {
    std::erase_if(contents_, [](const auto& entry) { return entry.second.expired(); });
    sweepAt_ = contents_.size() * 2 + 64;
  }
  std::weak_ptr<Content>& slot = contents_[key];
  if (auto scannedMeanwhile = slot.lock()) return scannedMeanwhile;
  slot = content;
  return content;
}

}  // namespace irnav

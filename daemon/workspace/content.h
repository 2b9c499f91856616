// What is known about one run of bytes, whichever files hold it. Most stages are byte for byte the stage
// before, so sharing saves both the scan and the memory.
#pragma once

#include <atomic>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <tuple>

#include "readers/reader.h"

namespace irnav {

class Content {
 public:
  // Adds its size to `totalBytes` for as long as it lives.
  Content(const Reader& reader, Digest digest, Dump dump, std::atomic<size_t>& totalBytes);
  Content(const Content&) = delete;
  Content& operator=(const Content&) = delete;
  ~Content();

  const Reader& reader() const { return reader_; }
  const Digest& digest() const { return digest_; }
  const Dump& dump() const { return dump_; }
  const Traits& traits(const Task& task, const std::function<Traits()>& read);
  bool hasTraits() const { return hasTraits_; }
  size_t memoryBytes() const { return memoryBytes_; }

 private:
  void grow(size_t bytes);

  const Reader& reader_;
  Digest digest_;
  Dump dump_;
  std::mutex readingTraits_;
  Traits traits_;
  std::atomic<bool> hasTraits_ = false;
  std::atomic<size_t> memoryBytes_ = 0;
  std::atomic<size_t>& totalBytes_;
};

// Finds contents by digest. It owns none: a content goes when the last file that holds it does.
class ContentStore {
 public:
  // Reads `stage` once: to hash it if a content of that size is known, else to scan and hash it together.
  // Only a stage that then proves new is read a second time.
  std::shared_ptr<Content> obtain(const Reader& reader, const Source& stage, const Task& task);

  size_t memoryBytes() const { return memoryBytes_; }
  size_t scans() const { return scans_; }

 private:
  using Key = std::tuple<const Reader*, uint64_t, uint64_t, uint64_t>;  // reader, size, digest
  bool knowsSize(const Reader& reader, uint64_t size);
  std::shared_ptr<Content> find(const Key& key);
  std::shared_ptr<Content> insert(const Key& key, std::shared_ptr<Content> content);

  std::mutex mutex_;
  std::map<Key, std::weak_ptr<Content>> contents_;
  size_t sweepAt_ = 64;
  std::atomic<size_t> memoryBytes_ = 0;
  std::atomic<size_t> scans_ = 0;
};

}  // namespace irnav

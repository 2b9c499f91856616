#include "workspace/folder_listing.h"

#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <deque>
#include <filesystem>
#include <mutex>
#include <set>

#include "readers/kernel_names.h"
#include "readers/tensors/bulk.h"
#include "support/error.h"
#include "support/folder_entries.h"
#include "support/limits.h"

namespace irnav {
namespace {

// At most `limit` names, without those of tensor files. Passing over a million of those takes a while, so the
// last such folder is remembered for as long as its stamp shows that no name came or went.
std::vector<std::string> namesBesideTensors(const std::string& folder, const FileStamp& stamp, size_t limit) {
  constexpr size_t kWorthRemembering = 2000;
  static std::mutex mutex;
  static std::pair<FileStamp, std::vector<std::string>> crowded;
  if (const std::scoped_lock lock(mutex); crowded.first == stamp) return crowded.second;

  const bool settled = stamp.isSettled();
  std::vector<std::string> names;
  size_t passed = 0;
  forEachEntry(folder, [&](std::string_view name) {
    if (tensors::isTensorFile(name)) {
      ++passed;
    } else {
      names.emplace_back(name);
    }
    return names.size() < limit;
  });
  if (settled && passed >= kWorthRemembering && names.size() < limit) {
    const std::scoped_lock lock(mutex);
    crowded = {stamp, names};
  }
  return names;
}

// A tensor dump has its own copy of each kernel graph. That counts only where no other IR was saved.
void dropCopiedGraphs(std::vector<FolderListing::File>& files) {
  const auto isCopy = [](const FolderListing::File& file) {
    return kernelGraphOfCopy(fileName(file.path)).has_value();
  };
  const auto isOriginal = [](const FolderListing::File& file) {
    return isFinalKernelGraphFile(fileName(file.path));
  };
  if (std::ranges::any_of(files, isOriginal)) std::erase_if(files, isCopy);
}

class Lister {
 public:
  Lister(const FolderExtent& extent, const Reader* owner) : extent_(extent), owner_(owner) {}

  FolderListing run() && {
    const auto stamp = stampOf(extent_.root);
    if (!stamp) throwFileError(extent_.root, errno);
    if (stamp->isFolder()) {
      pending_.push_back({extent_.root, *stamp, 0});
    } else {
      addFile(extent_.root, *stamp);
    }
    while (!pending_.empty()) {
      const Pending folder = std::move(pending_.front());
      pending_.pop_front();
      if (visited_.emplace(folder.stamp.device, folder.stamp.inode).second) enter(folder);
    }
    dropCopiedGraphs(listing_.files);
    std::sort(listing_.files.begin(), listing_.files.end(), [](auto& a, auto& b) { return a.path < b.path; });
    return std::move(listing_);
  }

 private:
  struct Pending {
    std::string path;
    FileStamp stamp;
    size_t depth;
  };

  std::vector<std::string> namesIn(const Pending& folder) {
    std::vector<std::string> names;
    try {
      names = namesBesideTensors(folder.path, folder.stamp, mostEntries_ + 1 - entries_);
    } catch (const Error& error) {
      if (folder.depth == 0) throw;
      listing_.warnings.emplace_back(error.what());
    }
    entries_ += names.size();
    if (entries_ > mostEntries_) {
      throw Error(fmt::format("{} holds more than the limit of {} files: {}", extent_.root, mostEntries_,
                              adviceAt(folder)));
    }
    return names;
  }

  std::string adviceAt(const Pending& folder) const {
    if (mostEntries_ > limits::kFolderEntries + limits::kEntriesPerRank)
      return fmt::format("name one rank, such as {}, or a folder of links to some ranks", someRank_);
    if (folder.depth == 0 || folder.path == someRank_)
      return fmt::format("move those that you do not need out of {}", folder.path);
    return "name the dump folder itself";
  }

  void enter(const Pending& folder) {
    listing_.folders.push_back(folder.path);
    const auto isRank = [&](const Reader* reader) {
      return reader->rankOfFolder(fileName(folder.path)).has_value();
    };
    if (folder.depth > 0 && std::ranges::any_of(allReaders(), isRank)) {
      mostEntries_ = std::min(mostEntries_ + limits::kEntriesPerRank, limits::kJobEntries);
      someRank_ = folder.path;
    }
    for (const std::string& name : namesIn(folder)) {
      if (name.starts_with('.')) continue;
      std::string path = joinPath(folder.path, name);
      const auto stamp = stampOf(path);
      if (!stamp) {
        // Else it was just deleted.
        if (std::error_code error; std::filesystem::is_symlink(path, error))
          addUnusable(std::move(path), "a broken link");
      } else if (!stamp->isFolder()) {
        addFile(std::move(path), *stamp);
      } else if (folder.depth < extent_.depth && (owner_ == nullptr || owner_->ownsSubfolder(name)) &&
                 !tensors::holdsSteps(path)) {
        // Links go last, so that a folder is listed under its real name if that is in reach.
        const bool isLink = linkTarget(path).has_value();
        pending_.insert(isLink ? pending_.end() : pending_.begin(),
                        {std::move(path), *stamp, folder.depth + 1});
      }
    }
  }

  void addUnusable(std::string path, std::string_view cause) {
    listing_.fingerprint += mix(hashOf(path), hashOf(cause));
    listing_.unusable.emplace(std::move(path), cause);
  }

  void addFile(std::string path, const FileStamp& stamp) {
    if (!stamp.isFile()) return addUnusable(std::move(path), "a pipe, socket or device");
    if (stamp.size == 0) return addUnusable(std::move(path), "empty, or still being written");
    // A sum, since the order of a folder's entries is not stable.
    listing_.fingerprint += mix(hashOf(path), stamp.inode, stamp.size, stamp.modifiedNs, stamp.changedNs);
    listing_.settled = listing_.settled && stamp.isSettled();
    listing_.files.push_back({std::move(path), stamp});
  }

  const FolderExtent& extent_;
  const Reader* owner_;
  FolderListing listing_;
  std::deque<Pending> pending_;
  std::set<std::pair<uint64_t, uint64_t>> visited_;
  std::string someRank_;
  size_t entries_ = 0;
  size_t mostEntries_ = limits::kFolderEntries;
};

}  // namespace

FolderListing listDumpFolder(const FolderExtent& extent, const Reader* owner) {
  return Lister(extent, owner).run();
}

}  // namespace irnav

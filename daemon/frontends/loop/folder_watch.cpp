#include "frontends/loop/folder_watch.h"

#include <algorithm>
#include <utility>

#include "support/error.h"

namespace irnav {
namespace {

using std::chrono::milliseconds;

constexpr milliseconds kPollInterval{2000};
constexpr milliseconds kHintDelay{100};      // a compiler writes in bursts
constexpr size_t kMostWatchedFolders = 256;  // a user's inotify watches are few, and their editor needs some

// Looking at a large or slow folder takes at most this share of the time.
constexpr int kIdleShare = 100;
constexpr int kBusyShare = 10;

// Passes over the files that are as in `indexed`: what the memory bound dropped comes back on demand only.
void indexChanged(Workspace& workspace, const std::string& path, FolderWatch::Stamps& indexed,
                  const Task& task) {
  try {
    const auto folder = workspace.folder(path, task);
    FolderWatch::Stamps stamps;
    std::vector<StageId> stages;
    for (StageId id = 0; id < folder->stages.size(); ++id) {
      const std::string& file = folder->stages[id].path;
      const FileStamp stamp = stampOf(file).value_or(FileStamp());
      if (stamp.isSettled()) stamps[file] = stamp;
      if (const auto known = indexed.find(file); known == indexed.end() || known->second != stamp)
        stages.push_back(id);
    }
    workspace.openAll(*folder, stages, task);
    indexed = std::move(stamps);
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the next question reports the cause
  }
  workspace.trim();
}

}  // namespace

FolderWatch::Look FolderWatch::lookAt(Workspace& workspace, const std::string& path) {
  const auto start = std::chrono::steady_clock::now();
  Look look;
  look.fingerprint = workspace.fingerprint(path, &look.folders);
  look.cost = std::chrono::duration_cast<milliseconds>(std::chrono::steady_clock::now() - start);
  return look;
}

FolderWatch::FolderWatch(Loop& loop, Workspace& workspace, std::string path)
    : loop_(loop), workspace_(workspace), path_(std::move(path)), timer_(loop, [this] { look(); }) {}

FolderWatch::~FolderWatch() {
  if (indexing_) indexing_->cancel();
}

void FolderWatch::add(const std::shared_ptr<Listener>& listener, const Look& seen) {
  std::erase_if(subscribers_, [](const Subscriber& each) { return each.listener.expired(); });
  subscribers_.push_back({listener, seen.fingerprint});
  if (subscribers_.size() == 1) {
    last_ = seen;
    watch(seen.folders);
  }
  indexed_ = std::make_shared<Stamps>();
  needsIndexing_ = true;
  index();
  lookSoon();  // for what was written before the watches stood
}

void FolderWatch::lookSoon() {
  if (std::exchange(hinted_, true) || looking_) return;
  timer_.start(std::clamp(last_.cost * kBusyShare, kHintDelay, kPollInterval));
}

void FolderWatch::look() {
  hinted_ = false;
  try {
    // As a query, or it would wait for the very indexing that it may make obsolete.
    loop_.submit(Task::Priority::Query,
                 [&loop = loop_, &workspace = workspace_, path = path_, self = weak_from_this()] {
                   loop.post([self, look = lookAt(workspace, path)] {
                     if (const auto watch = self.lock()) watch->compare(look);
                   });
                 });
    looking_ = true;
  } catch (const Error&) {
    timer_.start(kPollInterval);
  }
}

void FolderWatch::compare(const Look& look) {
  looking_ = false;
  if (look.fingerprint != last_.fingerprint || look.folders != last_.folders) {
    watch(look.folders);  // all anew: a folder that was deleted and made again has lost its watch
    needsIndexing_ = true;
    hinted_ = true;
  }
  last_ = look;
  index();
  for (Subscriber& subscriber : subscribers_) {
    if (std::exchange(subscriber.seen, look.fingerprint) == look.fingerprint) continue;
    if (const auto listener = subscriber.listener.lock()) listener->changed();
  }
  timer_.start(std::clamp(look.cost * kIdleShare, kPollInterval, 5 * kPollInterval));
  if (std::exchange(hinted_, false)) lookSoon();
}

void FolderWatch::watch(const std::vector<std::string>& folders) {
  watches_.clear();
  const auto onEvent = [](uv_fs_event_t* handle, const char* /*name*/, int /*events*/, int /*status*/) {
    static_cast<FolderWatch*>(handle->data)->lookSoon();
  };
  for (const std::string& folder : folders) {
    if (watches_.size() == kMostWatchedFolders) break;
    Handle<uv_fs_event_t> handle = loop_.open(this, uv_fs_event_init);
    if (uv_fs_event_start(handle.get(), onEvent, folder.c_str(), 0) == 0)
      watches_.push_back(std::move(handle));
  }
}

void FolderWatch::index() {
  if (indexing_ || !needsIndexing_) return;
  const auto self = weak_from_this();
  const auto progress = [self](const std::string& what, size_t done, size_t total) {
    const auto watch = self.lock();
    if (!watch) return;
    for (const Subscriber& subscriber : watch->subscribers_) {
      if (const auto listener = subscriber.listener.lock()) listener->progress(what, done, total);
    }
  };
  auto task = std::make_shared<Task>(Task::Priority::Background, loop_.relay(progress));
  try {
    loop_.submit(task->priority(),
                 [&loop = loop_, &workspace = workspace_, path = path_, self, task, indexed = indexed_] {
                   indexChanged(workspace, path, *indexed, *task);
                   loop.post([self] {
                     const auto watch = self.lock();
                     if (!watch) return;
                     watch->indexing_.reset();
                     watch->index();
                   });
                 });
  } catch (const Error&) {
    return;  // out of threads: the next look tries again
  }
  indexing_ = std::move(task);
  needsIndexing_ = false;
}

std::shared_ptr<FolderWatch> FolderWatches::of(const std::string& path) {
  std::erase_if(watches_, [](const auto& entry) { return entry.second.expired(); });
  auto watch = watches_[path].lock();
  if (!watch) watches_[path] = watch = std::make_shared<FolderWatch>(loop_, workspace_, path);
  return watch;
}

}  // namespace irnav

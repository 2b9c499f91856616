// Keeps one folder indexed, and says when it changes. Watch events get lost, and never come on NFS, so they
// only bring forward the next look at the folder's fingerprint, which is what decides.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "frontends/loop/loop.h"
#include "workspace/workspace.h"

namespace irnav {

class FolderWatch : public std::enable_shared_from_this<FolderWatch> {
 public:
  struct Listener {
    std::function<void()> changed;
    Loop::Progress progress;
  };

  using Stamps = std::map<std::string, FileStamp>;

  // What a folder was like at one moment.
  struct Look {
    Hash fingerprint = {};
    std::vector<std::string> folders;
    std::chrono::milliseconds cost{};
  };
  static Look lookAt(Workspace& workspace, const std::string& path);  // on a worker

  FolderWatch(Loop& loop, Workspace& workspace, std::string path);
  FolderWatch(const FolderWatch&) = delete;
  FolderWatch& operator=(const FolderWatch&) = delete;
  ~FolderWatch();

  // The listener hears of every change after `seen`, for as long as its owner keeps it.
  void add(const std::shared_ptr<Listener>& listener, const Look& seen);

 private:
  struct Subscriber {
    std::weak_ptr<Listener> listener;
    Hash seen;
  };

  void lookSoon();
  void look();
  void compare(const Look& look);
  void watch(const std::vector<std::string>& folders);
  void index();

  Loop& loop_;
  Workspace& workspace_;
  std::string path_;
  std::vector<Subscriber> subscribers_;
  std::vector<Handle<uv_fs_event_t>> watches_;
  Timer timer_;
  Look last_;
  std::shared_ptr<Task> indexing_;
  std::shared_ptr<Stamps> indexed_;  // only for the worker that is indexing
  bool needsIndexing_ = false;
  bool looking_ = false;
  bool hinted_ = false;
};

// One watch for each path, shared by all clients, and gone with the last of them.
class FolderWatches {
 public:
  FolderWatches(Loop& loop, Workspace& workspace) : loop_(loop), workspace_(workspace) {}

  std::shared_ptr<FolderWatch> of(const std::string& path);

 private:
  Loop& loop_;
  Workspace& workspace_;
  std::map<std::string, std::weak_ptr<FolderWatch>> watches_;
};

}  // namespace irnav

// A query is a function from a Request and its own arguments to a struct. The Request is how it reaches the
// dumps, and where it leaves the warnings that a person should see besides the answer.
#pragma once

#include <algorithm>
#include <functional>
#include <map>
#include <mutex>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "queries/common/answers.h"
#include "support/limits.h"
#include "support/task.h"
#include "workspace/workspace.h"

namespace irnav {

// The arguments of a query that takes nothing but a position, a file or a folder.
struct PlaceArguments {
  Place at;
};
struct NoArguments {};

// What stands at a position.
struct Cursor {
  OpenStage stage;
  uint32_t line = 0;  // It counts from the start of the stage.
  // What the position means: the targets of the reference there, else the name defined there, else the node
  // that the line belongs to. It is empty on an unresolved reference, and between statements.
  std::vector<NodeId> nodes = {};
  const Reference* reference = nullptr;  // It is null unless the position is on one.
  NodeId statement = kNone;              // This is the node that the line belongs to.
  uint32_t column = 0;                   // It is in the stage's text, as `line` is.
};

class Request {
 public:
  Request(Workspace& workspace, const Task& task) : workspace(workspace), task(task) {}

  // Calls `work` with a new request, and again if a file changed under it. It returns the warnings, and
  // throws only Error. `name` is for messages.
  static std::vector<std::string> run(Workspace& workspace, const Task& task, std::string_view name,
                                      const std::function<void(Request&)>& work);

  Workspace& workspace;
  const Task& task;
  std::vector<std::string> warnings;

  // These note the gaps of the stage, and any thread may call them.
  OpenStage open(const Place& place);
  OpenStage open(const Stage& stage) { return open(Place{stage.path, stage.line}); }
  Cursor cursor(const Place& position);

  // An answer from a damaged or half-written stage goes only as far as its text, so each noted gap becomes a
  // warning. A query whose answer holds whatever is missing turns that off.
  void noteGaps(const OpenStage& stage);
  void noteCaveat(const OpenStage& stage);  // It notes only what holds for the whole file.
  void ignoreGaps() { warnsOfGaps_ = false; }

  void warnOnce(std::string warning);

  // The stages under or around `path`. The folder's warnings are passed on.
  std::shared_ptr<const Folder> folder(const std::string& path);

  // Cuts the list at limits::kResultItems, and warns if anything is missing from it.
  template <typename Item>
  Listing<Item> capped(Listing<Item> list) {
    for (; list.size() > limits::kResultItems; list.pop_back()) ++list.omitted;
    warnIfCut(list);
    return list;
  }
  template <typename List>
  void warnIfCut(const List& list) {
    if (list.omitted > 0) warnOfCut(list.size(), list.omitted);
  }

 private:
  void warnOfCut(size_t kept, size_t omitted);
  void warnOfGaps();

  std::mutex mutex_;
  std::map<std::pair<std::string, uint32_t>, std::string>
      gaps_;  // by file and stage; line 0 is the whole file
  bool warnsOfGaps_ = true;
};

// How many items a list may have, given the `limit` that was asked for, which is 0 if none was.
inline size_t limitOf(uint32_t asked) {
  return asked > 0 ? std::min<size_t>(asked, limits::kResultItems) : limits::kResultItems;
}

// Splits "FILE:LINE:COLUMN", whose numbers are optional. A file that exists under the whole name wins.
Place parsePlace(std::string_view text);

}  // namespace irnav

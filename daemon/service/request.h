// What a method gets: its checked arguments, the workspace, and ways to turn arguments into stages and nodes.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "service/gaps.h"
#include "service/open_stage.h"
#include "service/workspace.h"
#include "support/task.h"
#include "support/value.h"

namespace irnav {

// What stands at a position.
struct Cursor {
  OpenStage stage;
  // What the position means: the targets of the reference there, else the name defined there, else the node
  // that the line belongs to. Empty on an unresolved reference, and between statements.
  std::vector<NodeId> nodes;
  const Reference* reference = nullptr;  // if the position is on one
  NodeId statement = kNone;              // the node that the line belongs to
};

struct Request {
  Workspace& workspace;
  const Task& task;
  // Checked against the method's declaration. Paths are absolute, and absent arguments read as null.
  Value arguments;
  // Things a person should know besides the answer. The command line prints them; subscribed clients get
  // them.
  std::vector<std::string> warnings = {};
  // Of each stage that is opened through this request. They become warnings when the method has answered.
  mutable Gaps gaps = {};

  const Value& operator[](std::string_view name) const { return arguments[name]; }
  const std::string& path() const { return arguments["path"].string(); }

  // From `path`, `line` and `column`.
  Cursor cursor() const;

  // From an argument of type Stage, and for "path" also from `line`.
  OpenStage stage(std::string_view argument = "path") const;

  OpenStage open(const std::string& path, uint32_t line) const;
  OpenStage open(const Stage& stage) const;

  void warnOnce(std::string warning);

  // The stages under or around `path`. Passes the folder's warnings on.
  std::shared_ptr<const Folder> folder(const std::string& path);

  // Cuts a list at limits::kResultItems, or at the `limit` argument if there is one. The last item that is
  // left gets `omitted`, the number cut off, and there is a warning.
  Value capped(Value list);
};

// Splits "FILE:LINE:COLUMN", whose numbers are optional. A file that exists under the whole name wins.
struct Place {
  std::string path;
  uint32_t line = 0;  // 0 when not given
  uint32_t column = 0;
};
Place parsePlace(std::string_view text);

}  // namespace irnav

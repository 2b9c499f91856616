// The questions about the program itself and about its table of methods. They stand here and not in
// queries/, because queries/ does not know that table.
#pragma once

#include "protocol/fields.h"
#include "protocol/method.h"

namespace irnav::wire {

struct Greeting {
  std::string_view version;
  int protocol = 1;  // It goes up whenever a client may need to tell this daemon from an older one.
  std::vector<std::string_view> methods = {};
};
Greeting hello(Request& request, const NoArguments& arguments);
void writeText(const Greeting& greeting, Page& page);

struct CommandsArguments {
  bool keys = false;
};
struct MethodInfo {
  const Method* method = nullptr;
  std::string type = {};
  Records records = {};
};
std::vector<MethodInfo> commands(Request& request, const CommandsArguments& arguments);
void writeText(const std::vector<MethodInfo>& methods, Page& page);

struct Status : Workspace::Usage {
  std::string version;
  int64_t pid = 0;
  size_t residentBytes = 0;
};
Status status(Request& request, const NoArguments& arguments);
void writeText(const Status& status, Page& page);

struct RenderArguments {
  std::string method;
  Value arguments;
  Place base;
  uint32_t width = 0;
};
struct Rendering {
  Listing<Page::Line> lines;
  std::vector<std::string> warnings;
};
Rendering render(Request& request, const RenderArguments& arguments);
void writeText(const Rendering& rendering, Page& page);

}  // namespace irnav::wire

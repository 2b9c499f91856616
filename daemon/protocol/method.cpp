#include "protocol/method.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "protocol/arguments.h"
#include "protocol/declare.h"
#include "support/error.h"
#include "support/text.h"

namespace irnav {
namespace {

size_t commonPrefix(std::string_view a, std::string_view b) {
  return std::mismatch(a.begin(), a.end(), b.begin(), b.end()).first - a.begin();
}

}  // namespace

const std::vector<Method>& allMethods() {
  static const std::vector<Method> kMethods = [] {
    using namespace wire;
    std::vector<Method> all;
    for (const auto group : {runMethods, tensorMethods, costMethods, navigationMethods, followingMethods,
                             stageMethods, describingMethods, flowMethods, searchMethods, shapeMethods,
                             commMethods, folderMethods, viewingMethods, processMethods}) {
      std::ranges::move(group(), std::back_inserter(all));
    }
    return all;
  }();
  return kMethods;
}

std::string_view nameOf(Argument::Type type) {
  constexpr std::array kNames = {"position", "place",  "path",  "stage", "string", "strings",
                                 "integer",  "number", "shape", "flag",  "map"};
  static_assert(kNames.size() == static_cast<size_t>(Argument::Type::Map) + 1);
  return kNames[static_cast<size_t>(type)];
}

const Method& findMethod(std::string_view name) {
  const Method* nearest = nullptr;
  size_t longest = 2;
  for (const Method& method : allMethods()) {
    if (method.name == name) return method;
    if (commonPrefix(method.name, name) <= longest) continue;
    longest = commonPrefix(method.name, name);
    nearest = &method;
  }
  throw BadRequest(fmt::format(
      "unknown method '{}'; {}", shortened(name, 60),
      nearest != nullptr ? fmt::format("did you mean '{}'?", nearest->name) : "'hello' lists them all"));
}

Answer call(Workspace& workspace, const Method& method, const Value& arguments, const Task& task) {
  const Value checked = checkArguments(method.name, method.arguments, arguments);
  Answer answer;
  std::vector<std::string> warnings = Request::run(
      workspace, task, method.name, [&](Request& request) { answer = method.run(request, checked); });
  answer.warnings = std::move(warnings);
  const bool folds = std::ranges::count(method.arguments, kUnfold.name, &Argument::name) > 0;
  if (folds && answer.toText) {
    answer.toText = [write = std::move(answer.toText), checked](Page& page) {
      page.unfolds = checked[kUnfold.name].flag();
      if (page.unfolds || checked.has(wire::kLimit.name)) page.room = SIZE_MAX;
      write(page);
      page.cutToRoom();
    };
  }
  return answer;
}

std::string_view version() {
  return
#include "version.inc"
      ;
}

}  // namespace irnav

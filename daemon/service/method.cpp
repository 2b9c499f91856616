#include "service/method.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <new>
#include <thread>

#include "service/arguments.h"
#include "support/error.h"
#include "support/text.h"

namespace irnav {
namespace {

size_t commonPrefix(std::string_view a, std::string_view b) {
  return std::mismatch(a.begin(), a.end(), b.begin(), b.end()).first - a.begin();
}

Answer runUntilSteady(Workspace& workspace, const Method& method, const Value& arguments, const Task& task) {
  constexpr int kAttempts = 12;
  for (int attempt = 1;; ++attempt) {
    Request request{workspace, task, arguments};
    try {
      task.checkpoint();
      Value result = method.run(request);
      if (method.warnsOfGaps) {
        for (std::string& warning : request.gaps.warnings()) request.warnOnce(std::move(warning));
      }
      return {std::move(result), std::move(request.arguments), std::move(request.warnings)};
    } catch (const FileChanged&) {
      if (attempt == kAttempts) throw;
      std::this_thread::sleep_for(std::chrono::milliseconds(attempt - 1));
    }
  }
}

}  // namespace

std::string_view nameOf(Argument::Type type) {
  constexpr std::array kNames = {"position", "place",   "path",  "stage", "string",
                                 "strings",  "integer", "shape", "flag",  "map"};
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
  const Task::Running running(task.priority());
  try {
    Answer answer =
        runUntilSteady(workspace, method, checkArguments(method.name, method.arguments, arguments), task);
    workspace.trim();
    return answer;
  } catch (const Error&) {
    throw;
  } catch (const std::bad_alloc&) {
    throw Error(fmt::format("{} ran out of memory", method.name));
  } catch (const std::exception& error) {
    throw Error(fmt::format("{} failed, which is a bug in irnav: {}", method.name, error.what()));
  }
}

void render(const Method& method, const Answer& answer, Page& page) {
  if (method.render == nullptr) return renderLocations(answer.result, page);
  method.render(answer.result, answer.arguments, page);
}

std::string_view version() {
  return
#include "version.inc"
      ;
}

}  // namespace irnav

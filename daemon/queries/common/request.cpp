#include "queries/common/request.h"

#include <fmt/format.h>

#include <chrono>
#include <new>
#include <thread>

#include "queries/common/damage.h"
#include "support/error.h"
#include "support/paths.h"
#include "support/text.h"

namespace irnav {
namespace {

// Takes a trailing ":123" off `text`.
std::optional<uint32_t> takeNumber(std::string_view& text) {
  const size_t colon = text.rfind(':');
  if (colon == std::string_view::npos || colon == 0) return std::nullopt;
  const std::string_view digits = text.substr(colon + 1);
  if (digits.empty() || countDigits(digits) != digits.size()) return std::nullopt;
  text = text.substr(0, colon);
  return static_cast<uint32_t>(std::min<int64_t>(parseInteger(digits).value_or(INT32_MAX), INT32_MAX));
}

}  // namespace

Place parsePlace(std::string_view text) {
  const auto exists = [&] { return stampOf(std::string(text)).has_value(); };
  if (!contains(text, ":") || exists()) return {std::string(text)};
  if (text.ends_with(':')) text.remove_suffix(1);  // Our own output ends a place so, and people paste it.
  const auto last = takeNumber(text);
  if (!last) return {std::string(text)};
  const auto first = exists() ? std::nullopt : takeNumber(text);
  return {std::string(text), first.value_or(*last), first ? *last : 0};
}

std::vector<std::string> Request::run(Workspace& workspace, const Task& task, std::string_view name,
                                      const std::function<void(Request&)>& work) {
  constexpr int kAttempts = 12;
  const Task::Running running(task.priority());
  for (int attempt = 1;; ++attempt) {
    Request request(workspace, task);
    try {
      task.checkpoint();
      work(request);
      if (request.warnsOfGaps_) request.warnOfGaps();
      workspace.trim();
      return std::move(request.warnings);
    } catch (const FileChanged&) {
      if (attempt == kAttempts) throw;
      std::this_thread::sleep_for(std::chrono::milliseconds(attempt - 1));
    } catch (const Error&) {
      throw;
    } catch (const std::bad_alloc&) {
      throw Error(fmt::format("{} ran out of memory", name));
    } catch (const std::exception& error) {
      throw Error(fmt::format("{} failed, which is a bug in irnav: {}", name, error.what()));
    }
  }
}

OpenStage Request::open(const Place& place) {
  OpenStage stage = workspace.open(place.path, place.line, task);
  noteGaps(stage);
  return stage;
}

Cursor Request::cursor(const Place& position) {
  Cursor cursor{open(position)};
  const Dump& dump = cursor.stage.dump();
  const auto [line, column] = cursor.stage.stagePlace({position.line, position.column});
  cursor.line = line;
  cursor.column = column;
  cursor.statement = dump.nodeAtLine(line);
  cursor.reference = column > 0 ? dump.referenceAt(line, column) : nullptr;
  if (cursor.reference != nullptr) {
    const auto targets = dump.targets(*cursor.reference);
    cursor.nodes.assign(targets.begin(), targets.end());
  } else if (const NodeId named = column > 0 ? dump.nameAt(line, column) : kNone; named != kNone) {
    cursor.nodes = {named};
  } else if (cursor.statement != kNone) {
    cursor.nodes = {cursor.statement};
  }
  return cursor;
}

void Request::noteCaveat(const OpenStage& stage) {
  if (stage.caveat().empty()) return;
  const std::scoped_lock lock(mutex_);
  gaps_.try_emplace({stage.path(), 0}, stage.caveat());
}

void Request::noteGaps(const OpenStage& stage) {
  noteCaveat(stage);
  if (!mayHaveGap(stage.dump())) return;
  const std::scoped_lock lock(mutex_);
  const auto [gap, isNew] = gaps_.try_emplace({stage.path(), stage.firstLine()});
  if (isNew) gap->second = describeGap(stage);
}

// One accident damages every stage of a log alike, so its first and last stand for those between.
void Request::warnOfGaps() {
  constexpr size_t kMostWarnings = 10;
  std::erase_if(gaps_, [](const auto& gap) { return gap.second.empty(); });
  size_t shown = 0;
  for (auto gap = gaps_.begin(); gap != gaps_.end() && shown < kMostWarnings; ++gap) {
    const auto isOfSameFile = [&](auto other) {
      return other->first.first == gap->first.first && other->first.second > 0;
    };
    const bool isBetween = gap != gaps_.begin() && std::next(gap) != gaps_.end() &&
                           isOfSameFile(std::prev(gap)) && isOfSameFile(std::next(gap));
    if (isBetween) continue;
    warnOnce("the answer may be incomplete: " + gap->second);
    ++shown;
  }
  if (shown < gaps_.size())
    warnOnce(counted(gaps_.size() - shown, "more damaged stage") + ", which `irnav check` lists");
}

void Request::warnOnce(std::string warning) {
  if (std::ranges::find(warnings, warning) == warnings.end()) warnings.push_back(std::move(warning));
}

void Request::warnOfCut(size_t kept, size_t omitted) {
  warnings.push_back(fmt::format("the list is cut at {}; {} more were found", kept, omitted));
}

std::shared_ptr<const Folder> Request::folder(const std::string& path) {
  auto folder = workspace.folder(path, task);
  for (const std::string& warning : folder->warnings) warnOnce(warning);
  return folder;
}

}  // namespace irnav

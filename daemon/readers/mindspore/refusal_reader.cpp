#include "readers/mindspore/refusal_reader.h"

#include <algorithm>

#include "readers/mindspore/brackets.h"
#include "readers/mindspore/constants.h"
#include "readers/mindspore/frames.h"
#include "support/line_reader.h"
#include "support/text.h"

namespace irnav::mindspore {
namespace {

constexpr size_t kLongestReason = 2000;
constexpr size_t kMostRefusalFrames = 256;

// MatMulInfo33, or empty.
std::string_view operatorInfoIn(std::string_view text) {
  for (size_t at = text.find("Info"); at != kNowhere; at = text.find("Info", at + 1)) {
    const size_t digits = countDigits(text.substr(at + 4));
    size_t begin = at;
    while (begin > 0 && (isLetter(text[begin - 1]) || isDigit(text[begin - 1]))) --begin;
    if (digits > 0 && begin < at) return text.substr(begin, at + 4 + digits - begin);
  }
  return {};
}

// An error writes the number twice, and other messages once.
std::vector<uint32_t> numbersMeantBy(std::string_view digits) {
  std::vector<uint32_t> numbers;
  const std::string_view half = digits.substr(0, digits.size() / 2);
  const bool doubled = digits.size() % 2 == 0 && digits.ends_with(half);
  for (const std::string_view each : {doubled ? half : std::string_view(), digits}) {
    if (const auto number = parseInteger(each); number && *number < INT32_MAX)
      numbers.push_back(static_cast<uint32_t>(*number));
  }
  return numbers;
}

// The strategy is in double brackets, and a shape in square ones after its name.
void readReason(std::string_view reason, Refusal& refusal) {
  refusal.reason = shortened(reason, kLongestReason);
  if (const size_t open = reason.find("(("); open != kNowhere) {
    if (const size_t closer = closerOf(reason, open, Quoting::None); closer != kNowhere)
      refusal.strategy = readShapes(reason.substr(open, closer + 1 - open));
  }
  for (size_t at = reason.find("shape"); at != kNowhere; at = reason.find("shape", at + 1)) {
    const size_t open = reason.find_first_not_of(" :is", at + std::string_view("shape").size());
    if (open == kNowhere || reason[open] != '[') continue;
    if (auto shape = parseShape(reason.substr(open, reason.find(']', open) + 1 - open)))
      refusal.shapes.push_back(std::move(*shape));
  }
}

// What follows the place in MindSpore's own source: `[ERROR] PARALLEL(…):time [file.cc:248] Function]
// message`.
std::string_view parallelComplaint(std::string_view line) {
  if (contains(line, "[ERROR] PARALLEL(") || contains(line, "[CRITICAL] PARALLEL(")) {
    const size_t file = line.find("] ", line.find("PARALLEL("));
    const size_t function = file == kNowhere ? kNowhere : line.find("] ", file + 1);
    return function == kNowhere ? "" : line.substr(function + 2);
  }
  const size_t raised = line.find("Error: ");
  return raised == kNowhere || contains(line, "[") ? ""
                                                   : line.substr(raised + std::string_view("Error: ").size());
}

}  // namespace

std::optional<Refusal> readRefusal(const Source& log, const Task& task) {
  Refusal refusal;
  std::string firstComplaint;
  bool inStack = false;
  LineReader lines(log, task);
  for (Line line; lines.next(line);) {
    std::string_view text = trimRight(line.text);
    if (const size_t frame = inStack ? text.find("In file ") : kNowhere; frame != kNowhere) {
      auto parsed = parseFrame(text.substr(frame + std::string_view("In file ").size()));
      if (parsed && refusal.frames.size() < kMostRefusalFrames) refusal.frames.push_back(std::move(*parsed));
      continue;
    }
    if (!refusal.frames.empty()) break;
    inStack = inStack || (!refusal.op.empty() && contains(text, "The Function Call Stack"));
    if (const size_t at = text.find("RANK_ID: "); at != kNowhere && !refusal.rank) {
      const std::string_view number = text.substr(at + std::string_view("RANK_ID: ").size());
      refusal.rank = parseInteger(number.substr(0, countDigits(number)));
    }
    const bool isLogged = contains(text, "] PARALLEL(");
    text = parallelComplaint(text);
    const std::string_view name = operatorInfoIn(text);
    // The reason may come from a helper that does not know the operator, just before the line that names it.
    if (isLogged && firstComplaint.empty()) firstComplaint = text;
    if (!name.empty() && refusal.name.empty()) {
      refusal.name = name;
      refusal.op = name.substr(0, name.rfind("Info"));
      refusal.numbers = numbersMeantBy(name.substr(name.rfind("Info") + 4));
      if (firstComplaint.empty()) firstComplaint = text;
    }
    // The name is that of a class, which several operators may share. The exception has the operator's own.
    if (consume(text, "Failure:operator ")) refusal.op = text.substr(0, text.find(' '));
  }
  if (refusal.op.empty()) return std::nullopt;
  std::string_view reason = firstComplaint;
  if (consume(reason, refusal.name))
    reason.remove_prefix(std::min(reason.find_first_not_of(": "), reason.size()));
  readReason(reason, refusal);
  return refusal;
}

}  // namespace irnav::mindspore

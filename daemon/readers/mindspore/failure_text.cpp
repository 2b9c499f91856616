#include "readers/mindspore/failure_text.h"

#include <algorithm>

#include "readers/mindspore/frames.h"
#include "readers/mindspore/statement.h"
#include "support/text.h"

namespace irnav::mindspore {
namespace {

bool isRule(std::string_view line) {
  return line.starts_with("# ====") ||
         (line.starts_with("--------") && line.find_first_not_of('-') == std::string_view::npos);
}

// `# 0 In file model.py:32, 15~41`, with the source on the next line.
void addTracebackEntry(std::string_view line, std::string_view rest, Failure& failure) {
  if (!consume(line, "# ")) return;
  line = trimLeft(line.substr(countDigits(line)));
  if (!consume(line, "In file ")) return;
  const std::string_view next = takeLine(rest);
  if (auto frame = parseFrame(line, next.starts_with("# ") ? "" : next)) {
    failure.traceback.push_back(std::move(*frame));
  }
}

}  // namespace

void readFailureText(std::string_view text, Failure& failure) {
  std::string* section = &failure.message;
  bool afterRule = true;
  while (!text.empty()) {
    const std::string_view line = trimRight(takeLine(text));
    const bool isHeading = afterRule && line.starts_with("- ");
    afterRule = isRule(line);
    if (afterRule || line.starts_with("# The following shows") || line == "- Caught exception:") continue;
    if (isHeading && line.starts_with("- C++ Call Stack")) {
      section = &failure.compilerStack;
    } else if (isHeading && line.starts_with("- The Traceback of Net Construct Code")) {
      section = nullptr;
    } else if (section == nullptr && !isHeading) {
      addTracebackEntry(line, text, failure);
    } else {
      // Any other heading, such as `- Framework Error Message:`, belongs to the message.
      if (isHeading) section = &failure.message;
      section->append(line).append("\n");
    }
  }
  failure.message = std::string(trim(failure.message));
  failure.compilerStack = std::string(trim(failure.compilerStack));
  std::ranges::reverse(failure.traceback);
}

}  // namespace irnav::mindspore

#include "readers/mindspore/failure_text.h"

#include <algorithm>
#include <unordered_set>

#include "readers/mindspore/frames.h"
#include "readers/mindspore/statement.h"
#include "support/text.h"

namespace irnav::mindspore {
namespace {

bool isRule(std::string_view line) {
  return line.starts_with("# ====") ||
         (line.starts_with("--------") && line.find_first_not_of('-') == std::string_view::npos);
}

// The text under one heading. The exception's own text has none.
struct Part {
  std::string_view heading;
  std::string body = {};
};

// An exception that is caught and thrown again is printed twice, the second time without a rule above it.
std::vector<Part> distinctParts(std::string_view text) {
  std::vector<Part> parts(1);
  std::string_view firstLine;
  bool afterRule = true;
  while (!text.empty()) {
    const std::string_view line = trimRight(takeLine(text));
    const bool isHeading = afterRule && line.starts_with("- ");
    afterRule = isRule(line);
    if (afterRule || line.starts_with("# The following shows") || line == "- Caught exception:") continue;
    if (isHeading) {
      parts.push_back({line});
      continue;
    }
    if (!firstLine.empty() && line == firstLine) parts.emplace_back();
    if (firstLine.empty()) firstLine = line;
    if (!line.empty() || !parts.back().body.empty()) parts.back().body.append(line).append("\n");
  }
  std::unordered_set<Hash> seen;
  std::vector<Part> distinct;
  for (Part& part : parts) {
    part.body.resize(trimRight(part.body).size());
    if (seen.insert(mix(hashOf(part.heading), hashOf(part.body))).second) distinct.push_back(std::move(part));
  }
  return distinct;
}

// `# 0 In file model.py:32, 15~41`, with the source on the next line. Innermost first.
std::vector<Frame> tracebackIn(std::string_view text) {
  std::vector<Frame> frames;
  while (!text.empty()) {
    std::string_view line = takeLine(text);
    if (!consume(line, "# ")) continue;
    line = trimLeft(line.substr(countDigits(line)));
    if (!consume(line, "In file ")) continue;
    const std::string_view next = text.substr(0, text.find('\n'));
    if (auto frame = parseFrame(line, next.starts_with("# ") ? "" : next))
      frames.push_back(std::move(*frame));
  }
  std::ranges::reverse(frames);
  return frames;
}

// The parser's errors quote a function down to the line that they name, and mark that one.
std::optional<std::string_view> markedLine(std::string_view text) {
  for (std::string_view above; !text.empty() && !contains(above, "In file ");) {
    const std::string_view line = takeLine(text);
    if (line.ends_with("-HERE")) return above;
    above = line;
  }
  return std::nullopt;
}

// A marked place is where the error is. Any other stands in only for a traceback that is missing.
void addPlaceInMessage(Failure& failure) {
  for (std::string_view text = failure.message; !text.empty();) {
    std::string_view line = takeLine(text);
    const size_t start = line.find("In file ");
    if (start == std::string_view::npos) continue;
    line.remove_prefix(start + std::string_view("In file ").size());
    const auto marked = markedLine(text);
    auto frame = parseFrame(line, marked.value_or(""));
    // With columns, the place is followed by its own line.
    if (frame && !marked && frame->column > 0) frame = parseFrame(line, text.substr(0, text.find('\n')));
    if (!frame) frame = parseFrame(line);
    if (frame && frame->user && (marked || failure.traceback.empty())) {
      failure.traceback.insert(failure.traceback.begin(), std::move(*frame));
      return;
    }
  }
}

void addParagraph(std::string& text, const Part& part) {
  if (!text.empty()) text += "\n\n";
  if (!part.heading.empty()) text.append(part.heading).append("\n");
  text += part.body;
}

}  // namespace

void readFailureText(std::string_view text, Failure& failure) {
  for (const Part& part : distinctParts(text)) {
    if (part.heading.starts_with("- C++ Call Stack")) {
      addParagraph(failure.compilerStack, {{}, part.body});
    } else if (!part.heading.starts_with("- The Traceback of Net Construct Code")) {
      addParagraph(failure.message, part);
    } else if (auto frames = tracebackIn(part.body); !frames.empty()) {
      failure.traceback = std::move(frames);
    }
  }
  failure.message = std::string(trim(failure.message));
  failure.compilerStack = std::string(trim(failure.compilerStack));
  addPlaceInMessage(failure);
}

}  // namespace irnav::mindspore

#include "readers/runs/kernel_errors.h"

#include <algorithm>

#include "support/line_reader.h"
#include "support/paths.h"
#include "support/text.h"

namespace irnav::runs {
namespace {

constexpr size_t kNotFound = std::string_view::npos;
constexpr size_t kLongestComplaint = 4000;
constexpr size_t kMostShapes = 16;

bool isInWord(char c) { return isLetter(c) || isDigit(c) || c == '_'; }

std::string_view leadingWord(std::string_view text) {
  return text.substr(0, std::ranges::find_if_not(text, isInWord) - text.begin());
}

std::optional<int64_t> leadingInteger(std::string_view text) {
  const size_t sign = text.starts_with('-') ? 1 : 0;
  return parseInteger(text.substr(0, sign + countDigits(text.substr(sign))));
}

// A graph runs ahead of Python, so its error can also surface where a result is first read.
bool mayBeOfRunningGraph(const ErrorLog& log) {
  if (!log.failureFile.empty()) return false;
  if (log.callers.empty()) return log.failure.traceback.empty() || !kernelNameIn(log.failure.message).empty();
  const std::string& last = log.callers.front().text;
  if (log.inGraph) return !contains(last, ".compile(");
  return !log.callers.front().user && (contains(last, "asnumpy") || contains(last, "sync"));
}

// For 'Gather', For primitive[Reshape], For Concat,
std::string operatorNamedIn(std::string_view message) {
  for (size_t at = message.find("For "); at != kNotFound; at = message.find("For ", at + 1)) {
    std::string_view rest = message.substr(at + 4);
    if (!consume(rest, "primitive")) consume(rest, "Primitive");
    rest.remove_prefix(std::min(rest.find_first_not_of(" '\"["), rest.size()));
    consume(rest, "PrimFunc_");
    const std::string_view word = leadingWord(rest);
    if (!word.empty() && word[0] >= 'A' && word[0] <= 'Z') return std::string(word);
  }
  return {};
}

// [0, 12) and [-5, 5), or what the kernels that write no range call their limit.
std::optional<int64_t> boundIn(std::string_view message) {
  for (size_t open = message.find('['); open != kNotFound; open = message.find('[', open + 1)) {
    const size_t close = message.find_first_of("[])", open + 1);
    if (close == kNotFound || message[close] != ')') continue;
    const auto ends = parseShape(message.substr(open + 1, close - open - 1));
    if (ends && ends->size() == 2 && (*ends)[1] > 0 && ((*ends)[0] == 0 || (*ends)[0] == -(*ends)[1]))
      return (*ends)[1];
  }
  for (const std::string_view label : {"got the value of shape ", "class_num = "}) {
    if (const size_t at = message.find(label); at != kNotFound)
      return leadingInteger(message.substr(at + label.size()));
  }
  return std::nullopt;
}

// [3], (2, 8) or {8, 6}. The brackets of shape[1] and error_code[58] hold none.
void addNumbers(std::string_view message, KernelError& error) {
  const size_t got = message.find("got");
  for (size_t at = 1; at < message.size() && error.shapes.size() < kMostShapes; ++at) {
    const size_t bracket = std::string_view("[({").find(message[at]);
    if (bracket != kNotFound) {
      const size_t close = message.find_first_of("[](){}", at + 1);
      if (close == kNotFound) break;
      const auto shape = parseShape(message.substr(at + 1, close - at - 1));
      if (!shape) continue;
      if (message[close] == "])}"[bracket] && !isInWord(message[at - 1])) error.shapes.push_back(*shape);
      at = close;
    } else if (got != kNotFound && at > got && !isInWord(message[at - 1]) && message[at - 1] != '-') {
      if (const auto number = leadingInteger(message.substr(at))) error.got.push_back(*number);
    }
  }
}

}  // namespace

std::string_view kernelNameIn(std::string_view text) {
  for (size_t mark = text.find("-op"); mark != kNotFound; mark = text.find("-op", mark + 1)) {
    const size_t digits = countDigits(text.substr(mark + 3));
    if (digits == 0) continue;
    const size_t start = text.find_last_of(" \t\n'\"[(:=,;", mark) + 1;
    const std::string_view name = text.substr(start, mark + 3 + digits - start);
    if (contains(name, "/")) return name;
  }
  return {};
}

std::string operatorOfKernel(std::string_view fullName) {
  const std::string_view last = fullName.substr(fullName.rfind('/') + 1);
  return std::string(last.substr(0, last.rfind("-op")));
}

std::optional<KernelError> readKernelError(const ErrorLog& log) {
  if (!mayBeOfRunningGraph(log)) return std::nullopt;
  const std::string_view message = std::string_view(log.failure.message).substr(0, kLongestComplaint);
  const std::string_view complaint = message.substr(0, message.find("\n\n"));
  KernelError error = {operatorNamedIn(complaint), std::string(kernelNameIn(message))};
  if (!error.kernel.empty()) error.op = operatorOfKernel(error.kernel);
  if (error.op.empty()) return std::nullopt;
  error.bound = boundIn(complaint);
  addNumbers(complaint, error);
  return error;
}

uint32_t lineOfNonfiniteLoss(const Source& log, const Task& task) {
  LineReader lines(log, task);
  for (Line line; lines.next(line);) {
    for (size_t at = line.text.find("oss"); at != kNotFound; at = line.text.find("oss", at + 1)) {
      if (at == 0 || !contains("lL", line.text.substr(at - 1, 1))) continue;
      std::string_view rest = line.text.substr(at + 3);
      consume(rest, " is");
      rest.remove_prefix(std::min(rest.find_first_not_of(" :=[('\"-"), rest.size()));
      const std::string word = lowerCase(leadingWord(rest));
      if (word == "nan" || word == "inf") return line.number;
    }
  }
  return 0;
}

}  // namespace irnav::runs

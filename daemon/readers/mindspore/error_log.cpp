#include "readers/mindspore/error_log.h"

#include <algorithm>

#include "readers/mindspore/failure_text.h"
#include "readers/mindspore/frames.h"
#include "readers/mindspore/traceback_checker.h"
#include "support/limits.h"
#include "support/line_reader.h"
#include "support/text.h"

namespace irnav::mindspore {
namespace {

constexpr std::string_view kNetTraceback = "- The Traceback of Net Construct Code:";

// The message of `ValueError: message`.
std::optional<std::string_view> exceptionMessage(std::string_view line) {
  // The message may start on the next line.
  const size_t colon = line.ends_with(':') ? line.find(':') : line.find(": ");
  const std::string_view name = line.substr(0, colon);
  const bool isName = std::ranges::all_of(name, [](char c) { return isLetter(c) || c == '.' || c == '_'; });
  if (colon == std::string_view::npos || !isName || !(name.ends_with("Error") || name.ends_with("Exception")))
    return {};
  return trimLeft(line.substr(colon + 1));
}

bool isLogRecord(std::string_view line) {
  const size_t end = line.find("] ");
  return line.starts_with('[') && end <= std::string_view("[EXCEPTION").size() && contains(line, "):");
}

// The message of `[ERROR] MODULE(…):TIME [file.cc:764] Function] message`.
std::optional<std::string_view> loggedError(std::string_view line) {
  if (!line.starts_with("[ERROR] ") && !line.starts_with("[CRITICAL] ") && !line.starts_with("[EXCEPTION] "))
    return {};
  for (const std::string_view end : {" [", "] ", "] "}) {
    if (const size_t at = line.find(end); at != std::string_view::npos) line.remove_prefix(at + end.size());
  }
  return line;
}

// Whether an error's record ends before its place in the source does, or before the function after that.
bool recordBreaksOff(std::string_view line) {
  const size_t time = loggedError(line) ? line.find("):") : std::string_view::npos;
  if (time == std::string_view::npos || countDigits(line.substr(time + 2)) == 0) return false;
  line.remove_prefix(time);
  return std::ranges::count(line, ']') < (contains(line, " [mindspore/") && contains(line, ".cc:") ? 2 : 1);
}

// `  File "train.py", line 17, in <module>`
std::optional<Frame> pythonFrame(std::string_view line) {
  constexpr std::string_view kLine = "\", line ";
  line = trimLeft(line);
  const size_t end = line.find(kLine);
  if (!line.starts_with("File \"") || end == std::string_view::npos) return {};
  const std::string_view number = line.substr(end + kLine.size());
  const std::string_view path = line.substr(0, end).substr(line.find('"') + 1);
  return parseFrame(std::string(path) + ":" + std::string(number.substr(0, countDigits(number))), "");
}

// A log may hold several errors: each is logged before it is raised, and others follow from it at the exit.
// This keeps the one that says most, and of those that say as much, the last.
class ErrorFinder {
 public:
  void read(const Line& line) {
    const std::string_view text = trimRight(line.text);
    if (!damage_) damage_ = damageAt(line);
    if (const auto frame = pythonFrame(text)) {
      frameIsIndented_ = text.starts_with("  ");
      endError();
      callers_.insert(callers_.begin(), *frame);
      callers_.resize(std::min(callers_.size(), limits::kNestingDepth));
      quoteLine_ = line.number + 1;
    } else if (line.number == quoteLine_ && isQuote(text)) {
      callers_.front().text =
          text.starts_with(kQuoteIndent) ? text : std::string(kQuoteIndent).append(trimLeft(text));
    } else if (text.starts_with("Traceback (most recent call last)")) {
      endError();
      callers_.clear();
      inTraceback_ = true;
    } else if (const auto raised = exceptionMessage(text); raised && (!isRaised_ || !error_)) {
      startError(*raised, line.number, true);
    } else if (const auto logged = loggedError(text)) {
      startError(*logged, line.number, false);
    } else if (isLogRecord(text) || (text.starts_with("-----") && text.size() > kLongestRule)) {
      endError();
    } else if (error_) {
      addToError(*error_, text);
    }
  }

  std::optional<ErrorLog> finish() && {
    endError();
    if (best_) best_->damage = std::move(damage_);
    return std::move(best_);
  }

 private:
  // A longer rule is a launcher's, which reports the end of the job.
  static constexpr size_t kLongestRule = 60;
  static constexpr std::string_view kQuoteIndent = "    ";

  // Python quotes no line of a file that it cannot read. Without indentation, only the words can tell.
  bool isQuote(std::string_view text) const {
    return frameIsIndented_ ? text.starts_with(kQuoteIndent) || text.starts_with('\t')
                            : !text.empty() && !exceptionMessage(text) && !isLogRecord(text);
  }

  std::optional<Problem> damageAt(const Line& line) {
    const std::string_view text = trim(line.text);
    if (inTraceback_ && (text == "File" || (text.starts_with("File \"") && !pythonFrame(text))))
      return Problem{line.number, 1, "this line of a traceback breaks off"};
    if (recordBreaksOff(text)) return Problem{line.number, 1, "this record breaks off before its message"};
    return traceback_.damageAt(line);
  }

  void startError(std::string_view message, uint32_t line, bool isRaised) {
    endError();
    error_ = {.line = line, .callers = isRaised ? std::exchange(callers_, {}) : std::vector<Frame>()};
    isRaised_ = isRaised;
    inTraceback_ = inTraceback_ && !isRaised;
    text_ = std::string(message) + "\n";
  }

  void addToError(ErrorLog& error, std::string_view line) {
    constexpr std::string_view kSeeFile = "(See file '";
    const size_t reference = line.find(kSeeFile);
    if (reference != std::string_view::npos) {
      const std::string_view path = line.substr(reference + kSeeFile.size());
      error.failureFile = path.substr(0, path.find('\''));
    }
    // Release 1.x has this line in place of the heading.
    if (line.starts_with("The function call stack")) {
      text_.append("--------\n").append(kNetTraceback).append("\n--------\n");
    } else if (reference != std::string_view::npos || text_.size() > limits::kLogPreambleBytes) {
      endError();
    } else {
      text_.append(line).append("\n");
    }
  }

  void endError() {
    if (!error_) return;
    ErrorLog error = std::move(*error_);
    error_.reset();
    readFailureText(text_, error.failure);
    // A kernel logs what is wrong, and the error that is then raised only names the kernel.
    std::string& message = error.failure.message;
    if (isRaised_ && message.starts_with("- Kernel error:") && !complaint_.empty())
      message.insert(0, complaint_ + "\n\n");
    if (!isRaised_ && message.starts_with("For ")) complaint_ = message.substr(0, message.find('\n'));
    const auto isOfMindSpore = [](const Frame& frame) {
      return !frame.user && contains(frame.path, "mindspore");
    };
    error.inGraph = std::ranges::any_of(error.callers, [](const Frame& frame) {
      return !frame.user && contains(frame.text, "graph_executor");
    });
    const std::tuple weight(!error.failure.traceback.empty(), !error.failure.compilerStack.empty(),
                            std::ranges::any_of(error.callers, isOfMindSpore), isRaised_);
    // An exception that MindSpore had no part in needs no help from irnav.
    if (weight == std::tuple(false, false, false, true) || (best_ && weight < bestWeight_)) return;
    best_ = std::move(error);
    bestWeight_ = weight;
  }

  std::vector<Frame> callers_;
  uint32_t quoteLine_ = 0;
  bool frameIsIndented_ = false;
  bool inTraceback_ = false;
  TracebackChecker traceback_;
  std::optional<Problem> damage_;
  std::optional<ErrorLog> error_;
  bool isRaised_ = false;
  std::string text_;
  std::string complaint_;
  std::optional<ErrorLog> best_;
  std::tuple<bool, bool, bool, bool> bestWeight_;
};

}  // namespace

std::optional<ErrorLog> readErrorLog(const Source& log, const Task& task) {
  ErrorFinder finder;
  LineReader reader(log, task);
  for (Line line; reader.next(line);) finder.read(line);
  return std::move(finder).finish();
}

}  // namespace irnav::mindspore

#include "readers/mindspore/scanner.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "readers/mindspore/brackets.h"
#include "readers/mindspore/builtin_calls.h"
#include "readers/mindspore/failure_text.h"
#include "readers/mindspore/lines.h"
#include "readers/mindspore/sieve.h"
#include "readers/mindspore/skeleton.h"
#include "readers/mindspore/traceback_checker.h"
#include "support/limits.h"
#include "support/overlap.h"

namespace irnav::mindspore {
namespace {

constexpr size_t kMostFailureText = limits::kMiB;

bool startsGraph(std::string_view line) {
  return startsSignature(line) || line.starts_with("subgraph attr:") || numberedGraphName(line).has_value();
}

class Scanner {
 public:
  // A slice does not feed the digest, which is the sieve's to do on its own thread.
  explicit Scanner(const Source& stage) : stage_(stage.slice(0, stage.size())), skeleton_(builder_, stage_) {
    constexpr size_t kBytesPerNode = 1024;  // with source frames, real dumps take twice that
    builder_.reserve(stage.size() / kBytesPerNode, 2 * stage.size() / kBytesPerNode);
  }

  void read(const SiftedBatch& batch) {
    std::string_view rest = batch.text;
    for (const SiftedLine& sifted : batch.lines) {
      sifted_ = sifted;
      read({rest.substr(0, sifted.keptLength), sifted.offset, sifted.number, sifted.tooLong});
      rest.remove_prefix(sifted.keptLength);
    }
    if (state_ == State::Head) keepHead();
  }

  Dump freeze() && {
    finish(sifted_.lastNumber);
    return std::move(builder_).freeze(sifted_.lastNumber);
  }

 private:
  enum class State : uint8_t {
    Between,
    Signature,  // one that spans lines
    Head,
    Notes,  // the types and comments under a head
    Order,
    Block,  // `jit config {` or a symbol engine
    FailureText,
    Skipping,  // the rest of a statement that is over a limit
  };

  void keepHead() {
    if (head_.data() != keptHead_.data()) head_ = keptHead_ = head_;
  }

  void extend() {
    end_ = sifted_.end;
    lastLine_ = sifted_.lastNumber;
  }

  void read(const Line& line) {
    const std::string_view text = trim(line.text);
    if (line.tooLong) return skipLongLine(line, text);
    if (continuesTensor(text) || continues(line, text)) return;
    endStatement();
    state_ = State::Between;
    if (text.empty() && line.number == std::max(lastLine_, emptyBelow_) + 1) emptyBelow_ = line.number;
    if (text.empty() || text == "...") return;
    if (startsNode(text) || (startsReturn(text) && (skeleton_.inGraph() || contains(text, "(%")))) {
      return beginStatement(line);
    }
    readBetweenStatements(line, text);
  }

  // Inlined, this would pass for rare with the compiler, which then compares each word by a call.
  [[gnu::noinline]] void readBetweenStatements(const Line& line, std::string_view text) {
    if (!readGraphLine(line, text) && !readComment(line, text) && !readOtherLine(line, text))
      reportUnknown(line);
  }

  // Whether the line is a row of a tensor that broke a type. Heads and comments see to their own tensors.
  bool continuesTensor(std::string_view text) {
    const bool isRow = inTensor_ && (state_ == State::Notes || state_ == State::Between) && isTensorRow(text);
    if (inTensor_ && !isRow && state_ == State::Notes)
      builder_.addProblem(lastLine_, 1, "the types on this line break off");
    inTensor_ = isRow ? !text.ends_with(')') && !text.ends_with('>') : sifted_.breaksInTensor;
    if (isRow && state_ == State::Notes && !text.empty()) extend();
    return isRow;
  }

  // Whether the line belongs to what the lines before it began.
  bool continues(const Line& line, std::string_view text) {
    switch (state_) {
      case State::Between:
        return false;
      case State::Signature:
        if (std::exchange(signatureIsBroken_, false))
          builder_.addProblem(line.number - 1, 1, "this signature breaks off");
        if (text.starts_with(')')) state_ = State::Between;
        return text.starts_with(')') || ((text.starts_with("%para") || text.starts_with(", %para")) &&
                                         skeleton_.addParameterLine(line));
      case State::Head:
        return continuesHead(line, text);
      case State::Notes:
        return continuesNotes(text);
      case State::Order:
        // A tensor's rows continue an entry without `#`.
        return !text.empty() && !startsGraph(text) && !startsNode(text) && !entryName(text) &&
               !text.starts_with("symbol engine details:") && text != "No more function graphs." &&
               !text.starts_with("# The rest function graphs") &&
               !text.starts_with("# num of function graphs");
      case State::Block:
        if (text == "}") state_ = State::Between;
        return !startsGraph(text) && !text.starts_with("%para");
      case State::FailureText:
        return continuesFailureText(line, text);
      case State::Skipping:
        return !startsNode(text) && !startsReturn(text) && !startsGraph(text) && text != "}";
    }
    return false;
  }

  void beginStatement(const Line& line) {
    state_ = State::Head;
    first_ = line;
    head_ = line.text;
    headSpansLines_ = false;
    inPreamble_ = false;
    extend();
  }

  bool continuesHead(const Line& line, std::string_view text) {
    const bool isIndented = !line.text.empty() && isBlank(line.text[0]);
    if (startsTypeLine(text) ||
        (endsHead(text, isIndented, isBlank(head_[0])) && !arrowDepth(text) && !startsOrder(text))) {
      endHead(startsTypeLine(text) && !sifted_.breaksInTensor ? sifted_.length : 0);
      checkTypes(line, text);
      extend();
      return true;
    }
    if (startsNode(text) || startsReturn(text) || startsGraph(text) || startsOrder(text) ||
        arrowDepth(text)) {
      return false;
    }
    if (!headSpansLines_ && isWholeHead(head_)) {
      endHead(0);
      return continuesNotes(text);
    }
    if (head_.size() + line.text.size() > limits::kStatementBytes) {
      skipStatement(first_.number, "statement", limits::kStatementBytes);
      return true;
    }
    headSpansLines_ = true;
    keepHead();
    head_ = keptHead_.append("\n").append(line.text);
    extend();
    return true;
  }

  void endHead(size_t typeLineLength) {
    node_ = skeleton_.addStatement(first_, trimRight(head_), sifted_.offset, typeLineLength);
    if (isFailure_) assignBuiltinRole();
    if (arrow_) builder_.failure().stack.push_back({node_, *arrow_});
    arrow_.reset();
    state_ = State::Notes;
  }

  // What loses types, such as a web page that takes them for tags, loses them all. So the first few tell.
  void checkTypes(const Line& line, std::string_view text) {
    constexpr size_t kLinesChecked = 4;
    if (typeLinesChecked_ == kLinesChecked || !text.starts_with(": (") || sifted_.breaksInTensor ||
        builder_.node(node_).role == Role::Return) {
      return;
    }
    ++typeLinesChecked_;
    const std::string whole = stage_.read(sifted_.offset, sifted_.length);
    if (!contains(whole, ") -> (<") && !contains(whole, "/"))
      builder_.addProblem(line.number, 1, "the types on this line cannot be read");
  }

  void assignBuiltinRole() {
    const auto role = builtinCalls_.read(trim(head_));
    if (!role) return;
    Node node = builder_.node(node_);
    node.role = *role;
    builder_.setNode(node_, node);
  }

  bool continuesNotes(std::string_view text) {
    if (text == "...") return true;
    const bool isComment = text.starts_with('#') && !arrowDepth(text) && !startsOrder(text) &&
                           !startsGraph(text) && !entryName(text);
    if (!isComment && !startsTypeLine(text)) return false;
    extend();
    return true;
  }

  void endStatement() {
    if (state_ == State::Head) endHead(0);
    if (state_ != State::Notes) return;
    Node node = builder_.node(node_);
    node.end =
        static_cast<uint32_t>(std::min<uint64_t>(end_, uint64_t{node.begin} + limits::kStatementBytes));
    node.lastLine = lastLine_;
    builder_.setNode(node_, node);
    if (node.end < end_) reportLimit(node.line, "the rest of this statement", limits::kStatementBytes);
  }

  void reportLimit(uint32_t line, std::string_view what, size_t limit) {
    builder_.addProblem(line, 1,
                        fmt::format("skipped {}: over the limit of {} MiB", what, limit / limits::kMiB));
  }

  void skipStatement(uint32_t line, std::string_view what, size_t limit) {
    reportLimit(line, fmt::format("this {}", what), limit);
    state_ = State::Skipping;
  }

  void skipLongLine(const Line& line, std::string_view text) {
    const bool isPartOfHead = state_ == State::Head && !endsHead(text, true, true) && !startsNode(text);
    if (!isPartOfHead) endStatement();
    // Its nodes must not pass for those of the graph before.
    if (startsSignature(text)) skeleton_.closeGraph(line.number - 1);
    skipStatement(line.number, "line", limits::kLineBytes);
  }

  bool continuesFailureText(const Line& line, std::string_view text) {
    if (text.starts_with("# The following shows the IR") || entryName(text) || startsGraph(line.text))
      return false;
    if (auto damage = traceback_.damageAt(line))
      builder_.addProblem(damage->line, 1, std::move(damage->message));
    if (failureText_.size() < kMostFailureText) failureText_.append(line.text).append("\n");
    return true;
  }

  void markPreamble(const Line& line) {
    skeleton_.closeGraph(line.number - 1);
    if (!std::exchange(inPreamble_, true)) preamble_ = line;
  }

  bool readGraphLine(const Line& line, std::string_view text) {
    if (text == "}") {
      skeleton_.closeGraph(line.number);
      return true;
    }
    if (startsSignature(text)) {
      skeleton_.closeGraph(line.number - 1);
      const bool opened = skeleton_.openGraph(line, inPreamble_ ? preamble_ : Line(), instance_, realName_);
      if (opened && !text.ends_with('{')) state_ = State::Signature;
      // Only the old syntax puts each parameter on a line of its own.
      signatureIsBroken_ = state_ == State::Signature && text.starts_with("subgraph");
      graphCount_ += opened ? 1 : 0;
      awaitsMore_ = awaitsMore_ && !pastStack_;
      builtinCalls_.forget();
      inPreamble_ = false;
      instance_.clear();
      return opened;
    }
    if (text.starts_with("%para")) return skeleton_.addParameterLine(line);
    if (!consume(text, "subgraph ")) return false;
    if (consume(text, "instance:")) {
      instance_ = text;
    } else if (!text.starts_with("attr:") && !text.starts_with("symbol engine:")) {
      return false;
    }
    markPreamble(line);
    return true;
  }

  bool readComment(const Line& line, std::string_view text) {
    if (startsFailureText(text)) {
      state_ = State::FailureText;
      isFailure_ = awaitsMore_ = true;
      return true;
    }
    if (!text.starts_with('#')) return false;
    if (text.starts_with("# Parameters:") || text.starts_with("# In file")) {
      if (!skeleton_.inGraph()) markPreamble(line);
    } else if (startsOrder(text)) {
      skeleton_.closeGraph(line.number - 1);
      state_ = State::Order;
    } else if (const auto depth = arrowDepth(text)) {
      arrow_ = depth;
      isFailure_ = true;
    } else if (const auto entry = entryName(text)) {
      skeleton_.closeGraph(line.number - 1);
      skeleton_.setEntry(*entry);
      announcedGraphs_ = graphCount_ + 1;
    } else if (const auto name = numberedGraphName(text)) {
      realName_ = *name;
      markPreamble(line);
    } else if (startsCycleReport(text)) {
      builder_.failure().kind = Failure::Kind::Cycle;
      failureText_ = text.substr(2);
      isFailure_ = true;
    } else if (const auto count = announcedGraphCount(text)) {
      // Only MS_DEV_SAVE_GRAPHS_SORT_MODE=1 spells the header like this.
      if (text.starts_with("# Total subgraph:")) skeleton_.expectRenumberedParameters();
      // A failure dump says 0 whatever it holds. In any other, 0 is a graph without a body.
      announcedGraphs_ = *count == 0 && !isFailure_ ? 0 : std::max(announcedGraphs_, *count);
    } else if (text.starts_with("# The rest function graphs")) {
      pastStack_ = true;
    } else if (text.starts_with("# num of function graphs in stack")) {
      awaitsMore_ = false;
    } else if (text.starts_with("# 1.This file shows the parsed IR info when graph evaluating failed")) {
      isFailure_ = true;
    }
    return true;
  }

  bool readOtherLine(const Line& line, std::string_view text) {
    if (text == "jit config {" || text == "symbol engine details:") {
      state_ = State::Block;
      return true;
    }
    if (startsTypeLine(text) && lastLine_ > 0 && line.number == emptyBelow_ + 1)
      builder_.addProblem(line.number, 1, "an empty line parts these types from their statement");
    // The rule above `- Caught exception:`, and a type line whose statement an excerpt has lost.
    if (text.find_first_not_of('-') == kNowhere || startsTypeLine(text)) return true;
    if (text.starts_with("switch_input:") || text.starts_with("indirect:")) markPreamble(line);
    if (text == "No more function graphs.") {
      awaitsMore_ = false;
      return true;
    }
    return !skeleton_.inGraph() && isAttributeLine(text);
  }

  void reportUnknown(const Line& line) {
    builder_.addProblem(line.number, static_cast<uint32_t>(line.text.size() - trimLeft(line.text).size()) + 1,
                        "not MindSpore IR: " + shortened(trim(line.text), 80), !skeleton_.inGraph());
  }

  void finish(uint32_t lineCount) {
    endStatement();
    constexpr std::string_view kCause = "it was cut short, or is still being written";
    if (const std::string_view open = skeleton_.openGraphName(); !open.empty()) {
      builder_.addProblem(lineCount, 1,
                          fmt::format("the file ends inside {}: {}", shortened(open, 200), kCause));
    } else if (graphCount_ < announcedGraphs_) {
      builder_.addProblem(lineCount, 1,
                          fmt::format("the file ends after {} of its {} subgraphs: {}", graphCount_,
                                      announcedGraphs_, kCause));
    } else if (awaitsMore_) {
      builder_.addProblem(lineCount, 1, fmt::format("the file ends before its closing line: {}", kCause));
    }
    skeleton_.closeGraph(lineCount);
    skeleton_.finish(isFailure_);
    if (!isFailure_) return;
    Failure& failure = builder_.failure();
    readFailureText(failureText_, failure);
    std::ranges::stable_sort(failure.stack, {}, &Failure::Step::depth);
    // A report prints a graph again below each graph that uses it, arrows included.
    if (failure.kind == Failure::Kind::Cycle)
      failure.stack.erase(std::ranges::unique(failure.stack, {}, &Failure::Step::depth).begin(),
                          failure.stack.end());
  }

  Source stage_;
  DumpBuilder builder_;
  Skeleton skeleton_;
  SiftedLine sifted_;  // the line being read
  State state_ = State::Between;
  bool inTensor_ = false;
  size_t typeLinesChecked_ = 0;

  // The statement being read.
  Line first_;
  std::string_view head_;
  std::string keptHead_;  // for one that spans lines or outlasts its batch
  bool headSpansLines_ = false;
  NodeId node_ = kNone;
  uint64_t end_ = 0;
  uint32_t lastLine_ = 0;
  uint32_t emptyBelow_ = 0;  // the last of the empty lines right below it
  std::optional<uint32_t> arrow_;

  // The lines above the next signature.
  bool inPreamble_ = false;
  bool signatureIsBroken_ = false;
  Line preamble_;
  std::string instance_;
  std::string realName_;

  int64_t announcedGraphs_ = 0;
  int64_t graphCount_ = 0;
  bool isFailure_ = false;
  // A failure that opens with its message ends with the graphs that are not on its stack, or with a line
  // that says there are none.
  bool awaitsMore_ = false;
  bool pastStack_ = false;
  BuiltinCalls builtinCalls_;
  std::string failureText_;
  TracebackChecker traceback_;
};

}  // namespace

Dump scan(const Source& stage, const Task& task) {
  std::vector<SiftedBatch> batches(stage.size() < kSmallestOverlapped ? 1 : 8);
  Sieve sieve(stage, task);
  Scanner scanner(stage);
  overlap(
      batches.size(), task, [&](size_t slot) { return sieve.fill(batches[slot]); },
      [&](size_t slot) { scanner.read(batches[slot]); });
  return std::move(scanner).freeze();
}

}  // namespace irnav::mindspore

#include "readers/mlir/sections.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <optional>
#include <unordered_set>
#include <utility>

#include "readers/mlir/conventions.h"
#include "readers/mlir/openings.h"
#include "support/error.h"
#include "support/limits.h"
#include "support/line_reader.h"
#include "support/text.h"

namespace irnav::mlir {
namespace {

constexpr std::string_view kBanner = "// -----// IR Dump ";
constexpr std::string_view kEarlyBanner = "// *** IR Dump ";
constexpr size_t kLongestHeader = 4096;

std::string_view upTo(std::string_view text, std::string_view end) { return text.substr(0, text.find(end)); }

// "After CSE (cse) ('func.func' operation: @f) //----- //" gives "cse @f".
std::string stageName(std::string_view banner) {
  banner = trim(banner.substr(0, kLongestHeader));
  if (!consume(banner, kBanner)) consume(banner, kEarlyBanner);
  banner = upTo(upTo(banner, " //-----"), " ***");
  const bool before = consume(banner, "Before ");
  consume(banner, "After ");
  std::string_view symbol;
  if (const size_t scope = banner.find(" ('"); scope != std::string_view::npos) {
    if (const size_t at = banner.find(" @", scope); at != std::string_view::npos)
      symbol = upTo(banner.substr(at), ")");
    banner = banner.substr(0, scope);
  }
  const bool failed = contains(banner, " Failed");
  std::string_view pass = upTo(banner, " Failed");
  if (const size_t open = banner.rfind(" (");
      open != std::string_view::npos && banner.ends_with(')') && open + 3 < banner.size())
    pass = banner.substr(open + 2, banner.size() - open - 3);
  return (before ? "before " : "") + std::string(pass.empty() ? "pass" : pass) + std::string(symbol) +
         (failed ? " (failed)" : "");
}

std::string entryOf(std::string_view line) {
  const Statement statement = Statement::ofText(line.substr(0, kLongestHeader), 1);
  const size_t op = statement.operatorIndex();
  const bool generic = statement.is(op, Lexeme::Kind::String);
  std::string entry = unquoted(statement.text(op));
  if (entry == "module") entry = "builtin.module";
  if (const auto symbol = generic ? symbolAttribute(statement, op) : leadingSymbol(statement, op))
    entry += " " + symbolName(statement.text(*symbol));
  return entry;
}

bool isAliasLine(std::string_view line) { return line.starts_with('#') || line.starts_with('!'); }

bool isDiagnostic(std::string_view line) {
  return trimRight(line).ends_with("see current operation:") || contains(line, ": error: ");
}

bool startsModule(std::string_view line) {
  return (line.starts_with("module ") || line.starts_with("\"builtin.module\"(")) &&
         looksLikeStatement(line.substr(0, kLongestHeader));
}

class SectionFinder {
 public:
  void read(const Line& line, uint64_t end) {
    const std::string_view text = line.text;
    if (state_ == State::Inside && text.starts_with("  ") && !sections_.empty()) {
      sections_.back().end = end;
      noteFunction(trimLeft(text));
    } else if (isBanner(text)) {
      sections_.push_back(
          {.begin = line.offset, .end = end, .firstLine = line.number, .title = stageName(text)});
      state_ = State::Before;
      aliases_.reset();
      forgetFunctions();
      afterDiagnostic_ = false;
    } else if (sections_.empty()) {
      if (plainEntry_.empty() && looksLikeStatement(text.substr(0, kLongestHeader)))
        plainEntry_ = entryOf(text);
    } else {
      readInLog(line, end);
    }
  }

  bool isFull() const { return sections_.size() > limits::kStagesPerFile; }

  std::vector<Section> finish(uint64_t size) && {
    if (sections_.empty()) return {{.end = size, .entry = plainEntry_}};
    // Whatever it lacks will seem to be gone, so its name says why.
    if (state_ == State::Before || state_ == State::Inside) sections_.back().title += " (cut short)";
    return std::move(sections_);
  }

 private:
  enum class State : uint8_t { Before, Inside, After, Between };  // the dump's outermost operation

  // Not clear(), which would wipe a large module's table again for each small dump after it.
  void forgetFunctions() { functions_ = std::unordered_set<Hash>(); }

  void noteFunction(std::string_view text) {
    const std::string_view op = text.substr(text.starts_with('"') ? 1 : 0);
    if (text.starts_with('%') || kindOf(op.substr(0, wordLength(op))) != OperatorKind::Function) return;
    const std::string entry = entryOf(text);
    const size_t at = entry.find('@');
    if (at == std::string::npos) return;
    const std::string name = entry.substr(at);
    Section& section = sections_.back();
    if (section.title.ends_with(" " + name))
      section.graphsAboveSubject = static_cast<uint32_t>(functions_.size());
    if (!functions_.insert(hashOf(name)).second) section.repeatedGraphs.push_back(name);
  }

  void readInLog(const Line& line, uint64_t end) {
    const std::string_view text = trimRight(line.text);
    if (state_ == State::After && !isAliasLine(text)) state_ = State::Between;
    if (state_ == State::Between && !startsOutput(line)) return;
    Section& section = sections_.back();
    section.end = end;
    const std::string_view code = trimRight(upTo(text, " //"));
    if (state_ == State::Before && !trim(code).empty() && !isAliasLine(text) && !text.starts_with("//")) {
      section.entry = entryOf(text);
      state_ = code.ends_with('{') || line.tooLong || contains(text, "{ //") ? State::Inside : State::After;
    } else if (state_ == State::Inside && text.starts_with('}') && !code.ends_with('{')) {
      state_ = State::After;
      if (text.starts_with("})") && !contains(section.entry, "@")) {
        const Statement tail = Statement::ofText(text.substr(0, kLongestHeader), 1);
        if (const auto symbol = symbolAttribute(tail, 0))
          section.entry += " " + symbolName(tail.text(*symbol));
      }
    }
  }

  // A module with no banner is what the compiler printed as its result.
  bool startsOutput(const Line& line) {
    const Section here = {.begin = line.offset, .firstLine = line.number, .title = "output"};
    if (isAliasLine(line.text)) {
      if (!aliases_) aliases_ = here;
      return false;
    }
    const Section output = aliases_.value_or(here);
    aliases_.reset();
    // A diagnostic quotes the source line, or the operation, on the next line.
    const bool quoted = std::exchange(afterDiagnostic_, isDiagnostic(line.text));
    if (quoted || !startsModule(line.text)) return false;
    sections_.push_back(output);
    forgetFunctions();
    state_ = State::Before;
    return true;
  }

  std::vector<Section> sections_;
  State state_ = State::Between;
  std::optional<Section> aliases_;  // where the output would start
  bool afterDiagnostic_ = false;
  std::string plainEntry_;
  std::unordered_set<Hash> functions_;  // of the last section
};

bool startsLikeMlir(std::string_view head) {
  const auto lines = split(head, '\n');
  return std::any_of(lines.begin(), lines.end(),
                     [](std::string_view line) { return isBanner(line) || looksLikeStatement(line); });
}

// A build's log can say much before its first dump.
bool holdsBanner(const Source& file, std::string_view head) {
  const std::string_view name = fileName(file.path());
  const bool mayBeLog = !contains(name, ".") || contains(name, "log") || name.ends_with(".txt") ||
                        name.ends_with(".err") || name.ends_with(".out") || name.ends_with(".mlir");
  if (!mayBeLog || head.size() == file.size() || head.find('\0') != std::string_view::npos) return false;
  const std::string start = file.read(0, limits::kLogPreambleBytes);
  return contains(start, "\n" + std::string(kBanner)) || contains(start, "\n" + std::string(kEarlyBanner));
}

// Programs and prose that quote some MLIR are no dumps.
bool isOtherLanguage(std::string_view name) {
  constexpr std::array kEnds = {".py", ".cpp", ".cc", ".h",    ".md",  ".rst",
                                ".td", ".sh",  ".ll", ".json", ".html"};
  return std::ranges::any_of(kEnds, [&](std::string_view end) { return name.ends_with(end); });
}

}  // namespace

bool isBanner(std::string_view line) {
  line = trimLeft(line);
  return line.starts_with(kBanner) || line.starts_with(kEarlyBanner);
}

std::vector<Section> findSections(const Source& file, std::string_view head, const Task& task) {
  const std::string_view name = fileName(file.path());
  const bool namedSo =
      name.ends_with(".mlir") && !trim(head).empty() && head.find('\0') == std::string_view::npos;
  if (!namedSo && !isBanner(head) &&
      (isOtherLanguage(name) || !(startsLikeMlir(head) || holdsBanner(file, head))))
    return {};
  SectionFinder finder;
  LineReader reader(file, task);
  for (Line line; reader.next(line);) {
    finder.read(line, reader.offset());
    if (finder.isFull()) {
      throw Error(fmt::format(
          "{} holds more than the limit of {} dumps: print fewer, with --mlir-print-ir-after-change",
          file.path(), limits::kStagesPerFile));
    }
  }
  return std::move(finder).finish(file.size());
}

}  // namespace irnav::mlir

#include "readers/mlir/sections.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <optional>
#include <utility>

#include "readers/mlir/banners.h"
#include "readers/mlir/mishaps.h"
#include "readers/mlir/openings.h"
#include "readers/mlir/statement.h"
#include "readers/mlir/units.h"
#include "support/error.h"
#include "support/limits.h"
#include "support/line_reader.h"
#include "support/text.h"

namespace irnav::mlir {
namespace {

constexpr size_t kLongestHeader = 4096;

bool isAliasLine(std::string_view line) { return line.starts_with('#') || line.starts_with('!'); }

bool isDiagnostic(std::string_view line) {
  return trimRight(line).ends_with("see current operation:") || contains(line, ": error: ");
}

bool startsModule(std::string_view line) {
  return (line.starts_with("module ") || line.starts_with("\"builtin.module\"(")) &&
         looksLikeStatement(line.substr(0, kLongestHeader));
}

bool leavesBracketOpen(std::string_view code) {
  return code.ends_with('{') ||
         (code.size() < kLongestHeader && !Statement::ofText(code, 1).openBrackets().empty());
}

class SectionFinder {
 public:
  void read(const Line& line, uint64_t end) {
    const std::string_view text = line.text;
    if (state_ == State::Inside && text.starts_with("  ")) {
      sections_.back().end = end;
      units_.read(text, sections_.back().units);
    } else if (isBanner(text)) {
      Banner banner = readBanner(text);
      start({.begin = line.offset, .end = end, .firstLine = line.number, .title = banner.stageName()});
      mishaps_.startDump(static_cast<uint32_t>(sections_.size() - 1), std::move(banner));
      aliases_.reset();
      afterDiagnostic_ = false;
    } else if (sections_.empty()) {
      if (plain_.empty() && !isAliasLine(text) && looksLikeStatement(text.substr(0, kLongestHeader)))
        plain_ = {unitStartingAt(trimLeft(text))};
      if (!isAliasLine(text) || text.starts_with("#-}")) mishaps_.read(text, line.number);
    } else {
      readInLog(line, end);
    }
  }

  bool isFull() const { return sections_.size() > limits::kStagesPerFile; }

  std::vector<Section> finish(uint64_t size) && {
    // Whatever it lacks will seem to be gone, so its name says why.
    if (state_ == State::Before || state_ == State::Inside) sections_.back().title += " (cut short)";
    if (sections_.empty()) sections_.push_back({.end = size, .units = std::move(plain_)});
    std::move(mishaps_).assign(sections_);
    return std::move(sections_);
  }

 private:
  enum class State : uint8_t { Before, Inside, After, Between };  // the dump's outermost operation

  void start(Section section) {
    sections_.push_back(std::move(section));
    state_ = State::Before;
    units_.reset();
  }

  void readInLog(const Line& line, uint64_t end) {
    const std::string_view text = trimRight(line.text);
    // The outermost operation may open its region only on the next line.
    if (state_ == State::After && line.number == firstCodeLine_ + 1 && text.ends_with('{') &&
        !startsModule(text))
      state_ = State::Inside;
    if (state_ == State::After && !isAliasLine(text)) {
      state_ = State::Between;
      blanksEnd_ = line.number;
      linesAfter_ = 0;
    }
    if (state_ == State::Between) {
      readBetween(text, line.number);
      if (!startsOutput(line)) return;
    }
    Section& section = sections_.back();
    section.end = end;
    // Only the whole program is printed with aliases.
    if (isAliasLine(text)) {
      section.looksOutermost = true;
      return;
    }
    const std::string_view code = trimRight(text.substr(0, text.find(" //")));
    // This is a crash, or the rest of a banner or an alias.
    if (state_ == State::Before && openingOf(trimLeft(code)) != Opening::Operation)
      return mishaps_.read(text, line.number);
    if (state_ == State::Before) {
      units_.read(text, section.units);
      firstCodeLine_ = line.number;
      state_ =
          line.tooLong || contains(text, "{ //") || leavesBracketOpen(code) ? State::Inside : State::After;
    } else if (state_ == State::Inside && text.starts_with('}') && !code.ends_with('{')) {
      units_.read(code, section.units);
      state_ = State::After;
    } else if (state_ == State::Inside && !text.starts_with('^')) {
      mishaps_.read(text, line.number);  // A crash may interrupt a dump.
    }
  }

  void readBetween(std::string_view text, uint32_t number) {
    // The printer ends the whole program with one more empty line than a part of it.
    if (text.empty() && number == blanksEnd_) {
      ++blanksEnd_;
      if (++linesAfter_ == 2) sections_.back().looksOutermost = true;
    }
    if (sections_.back().title == "output" && trimLeft(text).starts_with("mlir_reproducer:"))
      sections_.back().title = "reproducer";
    mishaps_.read(text, number);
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
    start(output);
    return true;
  }

  std::vector<Section> sections_;
  State state_ = State::Between;
  std::optional<Section> aliases_;  // where the output would start
  bool afterDiagnostic_ = false;
  uint32_t blanksEnd_ = 0;  // the line after the empty ones that follow the last dump
  uint32_t linesAfter_ = 0;
  uint32_t firstCodeLine_ = 0;
  std::vector<Unit> plain_;  // of a file without banners
  UnitFinder units_;
  MishapFinder mishaps_;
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
  return contains(start, "\n" + std::string(kBannerStart)) ||
         contains(start, "\n" + std::string(kEarlyBannerStart));
}

// Programs and prose that quote some MLIR are no dumps.
bool isOtherLanguage(std::string_view name) {
  constexpr std::array kEnds = {".py", ".cpp", ".cc", ".h",    ".md",  ".rst",
                                ".td", ".sh",  ".ll", ".json", ".html"};
  return std::ranges::any_of(kEnds, [&](std::string_view end) { return name.ends_with(end); });
}

}  // namespace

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

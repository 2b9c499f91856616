#include "readers/mlir/mishaps.h"

#include <algorithm>
#include <array>
#include <map>
#include <optional>
#include <utility>

#include "readers/framework_paths.h"
#include "readers/mlir/units.h"
#include "support/text.h"

namespace irnav::mlir {
namespace {

constexpr size_t kLongestMessage = 2000;
constexpr size_t kMostNotes = 8;
constexpr size_t kMostBlamedFrames = 64;

std::string_view textBetween(std::string_view text, std::string_view open, char close) {
  const size_t start = text.find(open);
  if (start == std::string_view::npos) return {};
  text.remove_prefix(start + open.size());
  return text.substr(0, text.find(close));
}

// `numbers` is "13:5", and may go on.
void addFrame(std::string_view path, std::string_view numbers, std::vector<Frame>& frames) {
  const auto take = [&] {
    const size_t digits = countDigits(numbers);
    const int64_t number = parseInteger(numbers.substr(0, digits)).value_or(0);
    numbers.remove_prefix(digits);
    consume(numbers, ":");
    return static_cast<uint32_t>(std::min<int64_t>(number, INT32_MAX));
  };
  Frame frame{.path = std::string(path), .line = take(), .column = take(), .user = !isFrameworkPath(path)};
  frame.endLine = frame.line;
  if (frame.line > 0 && frames.size() < kMostBlamedFrames) frames.push_back(std::move(frame));
}

// A place is a.py:3:4, or else a location as dumps print it.
void addFrames(std::string_view place, std::vector<Frame>& frames) {
  if (!place.starts_with("loc(")) {
    const size_t colon = place.substr(0, place.rfind(':')).rfind(':');
    if (colon != std::string_view::npos) addFrame(place.substr(0, colon), place.substr(colon + 1), frames);
    return;
  }
  const std::vector<std::string_view> parts = split(place, '"');
  for (size_t at = 1; at + 1 < parts.size(); at += 2) {
    if (parts[at + 1].starts_with(':')) addFrame(parts[at], parts[at + 1].substr(1), frames);
  }
}

// Gives the place and the message of a diagnostic of that severity.
std::optional<std::pair<std::string_view, std::string_view>> diagnosticOf(std::string_view line,
                                                                          std::string_view severity) {
  const size_t at = line.find(severity);
  if (at == std::string_view::npos || (at > 0 && !line.substr(0, at).ends_with(": "))) return std::nullopt;
  return std::pair(line.substr(0, at > 0 ? at - 2 : 0), line.substr(at + severity.size()));
}

bool isHalfOfAssertion(std::string_view line) {
  return contains(line, "Assertion `") && !contains(line, "failed");
}

bool namesCauseOfCrash(std::string_view line) {
  return (contains(line, "Assertion") && contains(line, "failed")) || isHalfOfAssertion(line) ||
         line.starts_with("LLVM ERROR: ") || line.starts_with("UNREACHABLE executed") ||
         line.starts_with("terminate called ") || contains(line, "ERROR: AddressSanitizer");
}

bool isSignOfCrash(std::string_view line) {
  constexpr std::array<std::string_view, 4> kStarts = {
      "PLEASE submit a bug report", "Please report issues to", "Stack dump", "Fatal Python error: "};
  return std::ranges::any_of(kStarts, [&](std::string_view start) { return line.starts_with(start); }) ||
         contains(line, "Segmentation fault") || contains(line, "(core dumped)");
}

void addNote(std::string_view note, Mishap& mishap) {
  std::string text = shortened(trim(note), kLongestMessage);
  if (!text.empty() && text != mishap.message && mishap.notes.size() < kMostNotes &&
      std::ranges::find(mishap.notes, text) == mishap.notes.end()) {
    mishap.notes.push_back(std::move(text));
  }
}

void absorb(Mishap later, Mishap& mishap) {
  if (mishap.message.empty()) {
    mishap.line = later.line;
    mishap.message = later.message;
    mishap.op = std::move(later.op);
    mishap.frames = std::move(later.frames);
  }
  addNote(later.message, mishap);
  for (const std::string& note : later.notes) addNote(note, mishap);
  if (later.kind == Mishap::Kind::Crashed) mishap.kind = later.kind;
  if (mishap.pass.empty()) mishap.pass = std::move(later.pass);
  if (mishap.reproducer.empty()) mishap.reproducer = std::move(later.reproducer);
  if (mishap.pipeline.empty()) mishap.pipeline = std::move(later.pipeline);
}

}  // namespace

void MishapFinder::startDump(uint32_t section, Banner banner) {
  dumps_.push_back({section, std::move(banner)});
  inReproducer_ = expectsOperation_ = false;
}

MishapFinder::Report& MishapFinder::report(Mishap::Kind kind, uint32_t line) {
  if (!isReporting()) reports_.push_back({dumps_.size(), {.kind = kind, .line = line}});
  Mishap& mishap = reports_.back().mishap;
  if (kind == Mishap::Kind::Crashed || mishap.kind == Mishap::Kind::Reproducer) mishap.kind = kind;
  return reports_.back();
}

void MishapFinder::read(std::string_view line, uint32_t number) {
  line = trimRight(line);
  // A diagnostic quotes its source line above a caret.
  if (number == quoteLine_) quote_ = shortened(trimLeft(line), kLongestMessage);
  if (number == quoteLine_ + 1 && trimLeft(line) == "^" && isReporting() &&
      !reports_.back().mishap.frames.empty())
    reports_.back().mishap.frames.back().text = quote_;
  if (number == assertionLine_ + 1 && isReporting() && line.ends_with("failed.")) {
    reports_.back().mishap.message.append(" ").append(shortened(trimLeft(line), kLongestMessage));
    return;
  }
  if (line.starts_with(' ') && !inReproducer_) return;
  if (std::exchange(expectsOperation_, false) && isReporting())
    reports_.back().mishap.op = unitStartingAt(line).op;
  if (line.starts_with("{-#") || line.starts_with("#-}")) {
    inReproducer_ = line[0] == '{';
  } else if (std::string_view text = trimLeft(line); inReproducer_ && consume(text, "pipeline: \"")) {
    report(Mishap::Kind::Reproducer, number).mishap.pipeline =
        shortened(text.substr(0, text.rfind('"')), kLongestMessage);
  } else if (const auto error = diagnosticOf(line, "error: "); error && !inReproducer_) {
    readError(error->first, error->second, number);
  } else if (const auto note = diagnosticOf(line, "note: "); note && isReporting()) {
    readNote(note->first, note->second);
  } else if (!inReproducer_ && (namesCauseOfCrash(line) || isSignOfCrash(line))) {
    Mishap& mishap = report(Mishap::Kind::Crashed, number).mishap;
    if (!namesCauseOfCrash(line) && !contains(line, "Segmentation fault")) return;
    if (mishap.message.empty() && isHalfOfAssertion(line)) assertionLine_ = number;
    if (mishap.message.empty()) mishap.message = shortened(line, kLongestMessage);
    addNote(line, mishap);
  }
}

void MishapFinder::readError(std::string_view place, std::string_view message, uint32_t line) {
  Report& current = report(Mishap::Kind::Error, line);
  Mishap& mishap = current.mishap;
  if (!mishap.message.empty()) {
    current.blamesFirst = false;
    if (!message.starts_with("Failures have been detected")) addNote(message, mishap);
    return;
  }
  mishap.line = line;
  mishap.message = shortened(message, kLongestMessage);
  if (message.starts_with('\'') && contains(message, "' op ")) mishap.op = textBetween(message, "'", '\'');
  if (mishap.op.empty()) mishap.op = textBetween(message, "operation '", '\'');
  addFrames(place, mishap.frames);
  if (mishap.frames.size() == 1) quoteLine_ = line + 1;
}

void MishapFinder::readNote(std::string_view place, std::string_view message) {
  Report& current = reports_.back();
  Mishap& mishap = current.mishap;
  if (message.starts_with("Pipeline failed while executing")) {
    mishap.pass = textBetween(message, "`", '`');
    // Triton names its standard error in this place.
    const std::string_view file = textBetween(message, "generated at `", '`');
    if (!file.starts_with("std::errs")) mishap.reproducer = file;
  } else if (consume(message, "see current operation:")) {
    if (!current.blamesFirst) return;
    expectsOperation_ = message.empty();
    if (!message.empty()) mishap.op = unitStartingAt(trimLeft(message)).op;
  } else if (message.starts_with("called from")) {
    if (current.blamesFirst) addFrames(place, mishap.frames);
  } else {
    addNote(message, mishap);
  }
}

void MishapFinder::assign(std::vector<Section>& sections) && {
  std::map<uint32_t, Mishap> mishaps;
  std::vector<uint32_t> failed;
  for (const auto& [section, banner] : dumps_) {
    if (!banner.failed) continue;
    mishaps[section].pass = banner.pass;
    failed.push_back(section);
  }
  for (Report& each : reports_) {
    if (!failed.empty() && (each.dumpsAbove > 0 || dumps_[0].banner.failed)) {
      // An error stands above the dump of the pass that it ended. With threads, all errors come only later.
      const uint32_t below = each.dumpsAbove < dumps_.size() ? dumps_[each.dumpsAbove].section : kNone;
      const auto next = std::min(std::ranges::lower_bound(failed, below), failed.end() - 1);
      absorb(std::move(each.mishap), mishaps[mishaps[failed[0]].message.empty() ? failed[0] : *next]);
    } else if (dumps_.empty()) {
      mishaps[0] = std::move(each.mishap);
    } else if (each.dumpsAbove > 0) {
      const auto& [section, banner] = dumps_[each.dumpsAbove - 1];
      if (banner.before) each.mishap.pass = banner.pass;
      mishaps[section] = std::move(each.mishap);
    }
  }
  for (auto& [section, mishap] : mishaps)
    sections[section].mishap = std::make_shared<const Mishap>(std::move(mishap));
}

}  // namespace irnav::mlir

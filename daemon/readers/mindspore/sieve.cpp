#include "readers/mindspore/sieve.h"

#include "readers/mindspore/lines.h"

namespace irnav::mindspore {
namespace {

constexpr size_t kBatchBytes = size_t{64} << 10;
constexpr size_t kBatchLines = 1024;
constexpr size_t kNoteIndent = 6;
constexpr size_t kNoteStart = 9;

constexpr std::string_view kComment = "      # ";
constexpr std::string_view kOrderEntry = "#   ";

bool isNote(std::string_view line) {
  return line.size() >= kNoteStart && (line.starts_with(kComment) || line.starts_with("      : ("));
}

bool isBrokenByTensor(std::string_view line) { return !line.ends_with(')') && breaksInTensor(trim(line)); }

}  // namespace

bool Sieve::fill(SiftedBatch& batch) {
  batch.text.clear();
  batch.lines.clear();
  bool inNotes = false;
  for (Line line; batch.text.size() < kBatchBytes && batch.lines.size() < kBatchLines;) {
    if (!lines_.next(line)) return false;
    const bool note = inGraphs_ && isNote(line.text) && !line.tooLong;
    const bool breaks = (!note || line.text[kNoteIndent] != '#') && isBrokenByTensor(line.text);
    const bool goesOn = note && inNotes && !batch.lines.back().breaksInTensor;
    if (goesOn || (inOrder_ && line.text.starts_with(kOrderEntry) && !batch.lines.empty())) {
      if (goesOn && !breaks) lines_.skipStarting(kComment, line);
      if (!note) lines_.skipStarting(kOrderEntry, line);
      batch.lines.back().end = line.offset + line.text.size();
      batch.lines.back().lastNumber = line.number;
      batch.lines.back().breaksInTensor = note && breaks;
      continue;
    }
    inNotes = note;
    inGraphs_ = inGraphs_ || startsSignature(line.text);
    inOrder_ = inGraphs_ && startsOrder(line.text);
    const std::string_view kept = note ? line.text.substr(0, kNoteStart) : line.text;
    batch.text += kept;
    batch.lines.push_back({line.offset, line.offset + line.text.size(), line.number, line.number,
                           static_cast<uint32_t>(line.text.size()), static_cast<uint32_t>(kept.size()),
                           line.tooLong, breaks});
  }
  return true;
}

}  // namespace irnav::mindspore

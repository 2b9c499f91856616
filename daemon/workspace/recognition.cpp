#include "workspace/recognition.h"

#include <fmt/format.h>

#include <algorithm>

#include "support/error.h"
#include "support/limits.h"
#include "support/line_reader.h"
#include "support/pasted_text.h"
#include "support/stray_characters.h"
#include "support/substitutes.h"
#include "support/text.h"
#include "workspace/not_a_dump.h"

namespace irnav {
namespace {

constexpr size_t kHeadBytes = 4096;

std::vector<Landmark> landmarksOfReaders(bool ofErrors) {
  std::vector<Landmark> all;
  for (const Reader* reader : allReaders()) {
    for (const Landmark& landmark : reader->landmarks()) {
      if ((landmark.kind == Landmark::Kind::Error) == ofErrors) all.push_back(landmark);
    }
  }
  return all;
}

bool isText(std::string_view head) { return head.find('\0') == std::string_view::npos; }

void askReaders(const Source& text, std::string_view head, const Task& task, FileRecord& record) {
  for (const Reader* reader : allReaders()) {
    record.sections = reader->recognise(text, head, task);
    if (record.sections.empty()) continue;
    record.reader = reader;
    return;
  }
}

// Whether the start of the file is a dump that needs tidying. Other files are not worth reading whole.
bool startsAsPastedDump(const Source& file, std::string_view start, const Task& task) {
  const TidiedText sample = tidyDump(start, dumpLandmarks());
  if (!sample.isChanged()) return false;
  FileRecord trial;
  askReaders(file.withText(std::string(sample.text())), sample.text().substr(0, kHeadBytes), task, trial);
  return trial.reader != nullptr;
}

// The first line between the stages of a log that shows a loss: the title of a dump that was not seen to
// start, or a statement right after a dump that seemed to end.
std::optional<uint64_t> firstLostOffset(const Source& text, const std::vector<Section>& sections) {
  constexpr uint64_t kShortestLine = 8;
  uint64_t begin = 0;
  for (size_t at = 0; at <= sections.size(); ++at) {
    const uint64_t end = at < sections.size() ? sections[at].begin : text.size();
    const std::string between =
        end > begin + kShortestLine ? text.read(begin, std::min(end - begin, limits::kLogPreambleBytes)) : "";
    bool isFirstLine = at > 0;
    for (std::string_view rest = between; !rest.empty(); isFirstLine = false) {
      const std::string_view line = takeWholeLine(rest);
      const bool goesOn =
          isFirstLine && (line.starts_with('}') || landmarkIn(trim(line), dumpLandmarks()) == 0U);
      if (goesOn || landmarkIn(line, dumpLandmarks(), Landmark::Kind::Title))
        return begin + (line.data() - between.data());
    }
    if (at < sections.size()) begin = sections[at].end;
  }
  return std::nullopt;
}

std::string describeLostLine(const Source& text, uint64_t offset, const Task& task) {
  LineReader reader(text, task);
  Line line;
  while (reader.next(line) && line.offset < offset) {
  }
  return fmt::format("{}:{}: this line looks like part of a dump, but is in no stage: {}",
                     fileName(text.path()), text.fileLine(line.number), quotedLine(line.text));
}

void recogniseWhole(const Source& file, const Task& task, FileRecord& record) {
  record.wasReadWhole = true;
  if (file.size() > limits::kPastedFileBytes) {
    record.caveat = fmt::format(
        "{} seems to hold colour codes or line prefixes, and is over the limit of {} MiB for such files: "
        "remove them",
        fileName(file.path()), limits::kPastedFileBytes / limits::kMiB);
  } else {
    const std::string whole = file.read(0, file.size());
    TidiedText pasted = tidyDump(whole, dumpLandmarks());
    if (pasted.otherWriters > 0) {
      record.caveat = fmt::format(
          "{} mixes the lines of {} processes, and only those of the first to dump were read: for another, "
          "grep its lines into a file",
          fileName(file.path()), pasted.otherWriters + 1);
    }
    if (pasted.isChanged()) record.tidied = file.withText(std::move(pasted));
  }
  const Source text = record.tidied.value_or(file);
  record.reader = nullptr;
  askReaders(text, text.read(0, kHeadBytes), task, record);
  if (record.reader == nullptr) {
    record.tidied.reset();
    if (file.size() > limits::kPastedFileBytes) throw Error(record.caveat);
    return;
  }
  if (const auto lost = firstLostOffset(text, record.sections); lost && record.caveat.empty())
    record.caveat = describeLostLine(text, *lost, task);
  for (Section& section : record.sections) {
    if (section.firstLine > 1) section.firstLine = text.fileLine(section.firstLine);
    if (!section.mishap || section.mishap->line == 0) continue;
    Mishap mishap = *section.mishap;
    mishap.line = text.fileLine(mishap.line);
    section.mishap = std::make_shared<const Mishap>(std::move(mishap));
  }
}

// Fills in the record and says yes, unless the file has to be tidied first.
bool recogniseClean(const Source& file, std::string_view head, const Task& task, FileRecord& record) {
  const auto start = [&] { return file.read(0, limits::kLogPreambleBytes); };
  const bool showsDump = isText(head) && !fromFirstLandmark(head, dumpLandmarks()).empty();
  if (showsDump && tidyDump(head, dumpLandmarks()).isChanged() && startsAsPastedDump(file, start(), task))
    return false;
  try {
    askReaders(file.watched(), head, task, record);
  } catch (const MetStrayCharacters&) {
    return false;
  }
  const bool isDump = record.reader != nullptr;
  if (isDump && firstLostOffset(file, record.sections)) return false;
  const auto knowsIt = [&](const Reader* reader) {
    return !reader->describeSibling(fileName(file.path()), head).empty();
  };
  if (showsDump || !isText(head) || (!isDump && std::ranges::any_of(allReaders(), knowsIt))) return true;
  // A log may say much before its first dump.
  const std::string more = start();
  const bool mayBePasted = isDump || mayHoldStrayCharacters(head) || hasBackslashEscapes(head) ||
                           hasLookalikes(head) || holdsTitle(more, dumpLandmarks());
  return !mayBePasted || !startsAsPastedDump(file, more, task);
}

}  // namespace

size_t FileRecord::memoryBytes() const {
  size_t bytes = 256 + 2 * path.size() + (tidied ? tidied->memoryBytes() : 0);
  for (const Section& section : sections)
    bytes += 2 * (sizeof(Section) + section.units.size() * sizeof(Unit));
  return bytes;
}

Landmarks dumpLandmarks() {
  static const std::vector<Landmark> kLandmarks = landmarksOfReaders(false);
  return kLandmarks;
}

FileRecord recognise(const Source& file, bool readsWhole, const Task& task) {
  FileRecord record = {file.path(), file.stamp(), file.stamp().isSettled()};
  const std::string head = file.read(0, kHeadBytes);
  if (isArchive(head)) return record;
  if (readsWhole || !recogniseClean(file, head, task, record)) recogniseWhole(file, task, record);
  return record;
}

Source openLog(const std::string& path) {
  static const std::vector<Landmark> kLandmarks = landmarksOfReaders(true);
  Source file = Source::open(path);
  if (file.size() > limits::kPastedFileBytes || !isText(file.read(0, kHeadBytes))) return file;
  const std::string whole = file.read(0, file.size());
  TidiedText pasted = tidyLog(whole, kLandmarks);
  return pasted.isChanged() ? file.withText(std::move(pasted)) : file;
}

}  // namespace irnav

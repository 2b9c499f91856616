#include "workspace/not_a_dump.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <unordered_set>

#include "support/error.h"
#include "support/limits.h"
#include "support/pasted_text.h"
#include "support/source.h"
#include "support/stray_characters.h"
#include "support/text.h"
#include "workspace/recognition.h"

namespace irnav {
namespace {

using namespace std::string_view_literals;

struct Archive {
  size_t offset;
  std::string_view magic;
  std::string_view kind;
  std::string_view command;
};

constexpr std::array kArchives = {
    Archive{0, "\x1F\x8B", "gzip", "tar xf or gunzip"},
    Archive{0, "\x28\xB5\x2F\xFD", "zstd", "tar xf or unzstd"},
    Archive{0, "\xFD\x37zXZ\0"sv, "xz", "tar xf or unxz"},
    Archive{0, "BZh", "bzip2", "tar xf or bunzip2"},
    Archive{0, "PK\x03\x04", "zip", "unzip"},
    Archive{0, "7z\xBC\xAF", "7z", "7z x"},
    Archive{0, "Rar!", "rar", "unrar x"},
    Archive{257, "ustar", "tar", "tar xf"},
};

const Archive* archiveOf(std::string_view head) {
  const auto* found = std::ranges::find_if(kArchives, [&](const Archive& archive) {
    return head.size() >= archive.offset && head.substr(archive.offset).starts_with(archive.magic);
  });
  return found == kArchives.end() ? nullptr : found;
}

std::string describeArchive(const std::string& path, std::string_view head) {
  const Archive* archive = archiveOf(head);
  if (archive == nullptr) return {};
  return fmt::format("{} is a {} archive: unpack it first, with {}", path, archive->kind, archive->command);
}

// Empty where there is none.
std::string_view extensionOf(std::string_view path) {
  const std::string_view name = fileName(path);
  return name.substr(std::min(name.rfind('.'), name.size()));
}

bool isBinary(std::string_view head) {
  size_t controls = 0;
  for (const char c : head)
    controls += static_cast<unsigned char>(c) < ' ' && !isBlank(c) && c != '\x1B' ? 1 : 0;
  return controls * 50 > head.size();
}

std::string howToDump() {
  std::string advice;
  for (const Reader* reader : allReaders()) advice += fmt::format(" {}", reader->howToDump());
  return advice;
}

// Names the first line that looks like a dump's, since what stands around it is what has to go.
std::string describeDisplacedDump(const Source& file) {
  const std::string start = file.read(0, limits::kLogPreambleBytes);
  const TidiedText pasted = tidyDump(start, dumpLandmarks());
  std::string_view rest = pasted.text();
  for (uint32_t number = 1; !rest.empty(); ++number) {
    const std::string_view line = takeWholeLine(rest);
    const bool isIndented =
        trimLeft(line).starts_with('"') && landmarkIn(trimLeft(line), dumpLandmarks()) == 0U;
    if (!isIndented && !landmarkIn(line, dumpLandmarks(), Landmark::Kind::Title)) continue;
    return fmt::format(
        "{} is not an IR dump as the compiler writes it, though line {} looks like part of one. Remove what "
        "was added around it: {}",
        file.path(), file.withText(pasted).fileLine(number), quotedLine(line));
  }
  return {};
}

constexpr size_t kMagicBytes = 512;
constexpr size_t kFilesToInspect = 20;

}  // namespace

bool isArchive(std::string_view head) { return archiveOf(head) != nullptr; }

std::string whyFileIsNoDump(const std::string& path) {
  const Source file = Source::open(path);
  const std::string head = file.read(0, kMagicBytes);
  if (head.empty()) return path + " is empty: the compiler may still be writing it";
  if (std::string archive = describeArchive(path, head); !archive.empty()) return archive;
  for (const Reader* reader : allReaders()) {
    const std::string_view sibling = reader->describeSibling(fileName(path), head);
    if (!sibling.empty())
      return fmt::format("{} is not a text IR dump but {}. {}", path, sibling, reader->howToDump());
  }
  if (isBinary(head)) return fmt::format("{} is a binary file, not a text IR dump.{}", path, howToDump());
  if (std::string hint = describeDisplacedDump(file); !hint.empty()) return hint;
  if (file.size() > limits::kLogPreambleBytes) {
    return fmt::format("{} is not an IR dump, or has more than the limit of {} MiB of other text before one",
                       path, limits::kLogPreambleBytes / limits::kMiB);
  }
  return path + " is not an IR dump: it holds no graph in a format that irnav reads";
}

std::vector<std::string> lostStages(const FolderListing& listing, const Folder& folder) {
  constexpr size_t kMostWarnings = 5;
  std::unordered_set<std::string_view> extensions;
  std::unordered_set<std::string_view> stages;
  for (const Stage& stage : folder.stages) {
    stages.insert(stage.path);
    if (stage.viewOf == kNone && !extensionOf(stage.path).empty()) extensions.insert(extensionOf(stage.path));
  }
  std::vector<std::string> warnings;
  const auto warn = [&](std::string_view cause) {
    if (warnings.size() < kMostWarnings)
      warnings.push_back(fmt::format("a stage may be missing, and its changes shown at the next: {}", cause));
  };
  for (const auto& [path, cause] : listing.unusable) {
    if (extensions.contains(extensionOf(path))) warn(fmt::format("{} is {}", path, cause));
  }
  for (const FolderListing::File& file : listing.files) {
    const std::string_view extension = extensionOf(file.path);
    const std::string_view unpacked =
        std::string_view(file.path).substr(0, file.path.size() - extension.size());
    const bool isPacked = extension == ".gz" || extension == ".zst" || extension == ".xz" ||
                          extension == ".bz2" || extension == ".zip";
    if (isPacked && extensions.contains(extensionOf(unpacked)) && !stages.contains(unpacked))
      warn(file.path + " is compressed");
  }
  return warnings;
}

bool holdsArchive(const FolderListing& listing) {
  return std::ranges::any_of(std::span(listing.files).first(std::min(listing.files.size(), kFilesToInspect)),
                             [](const FolderListing::File& file) {
                               try {
                                 return isArchive(Source::open(file.path).read(0, kMagicBytes));
                               } catch (const Error&) {
                                 return false;
                               }
                             });
}

std::vector<std::string> unreadStages(const FolderListing& listing, const Reader& reader) {
  std::map<std::string_view, std::vector<std::string_view>> namesByKind;
  for (const FolderListing::File& file : listing.files) {
    const std::string_view name = fileName(file.path);
    if (const std::string_view kind = reader.describeUnreadStage(name); !kind.empty())
      namesByKind[kind].push_back(name);
  }
  std::vector<std::string> warnings;
  for (const auto& [kind, names] : namesByKind) {
    const std::string more = names.size() > 1 ? fmt::format(" and {} more are", names.size() - 1) : " is";
    warnings.push_back(fmt::format("{}{} left out as {}", names[0], more, kind));
  }
  return warnings;
}

std::string whyFolderHasNoDumps(const std::string& path, const FolderListing& listing) {
  for (const Reader* reader : allReaders()) {
    if (const auto unread = unreadStages(listing, *reader); !unread.empty())
      return fmt::format("no readable IR dumps in {}: {}. {}", path, join(unread, "; "), reader->howToDump());
  }
  for (size_t index = 0; index < std::min(listing.files.size(), kFilesToInspect); ++index) {
    const std::string& file = listing.files[index].path;
    try {
      const std::string archive = describeArchive(file, Source::open(file).read(0, kMagicBytes));
      if (!archive.empty()) return fmt::format("no IR dumps in {}, but {}", path, archive);
    } catch (const Error& error) {
      return fmt::format("no readable IR dumps in {}: {}", path, error.what());
    }
  }
  return fmt::format("no IR dumps in {}.{}", path, howToDump());
}

}  // namespace irnav

#include "readers/mindspore/file_names.h"

#include <algorithm>

#include "readers/mindspore/brackets.h"
#include "readers/mindspore/names.h"
#include "support/error.h"
#include "support/folder_entries.h"
#include "support/limits.h"
#include "support/paths.h"
#include "support/text.h"

namespace irnav::mindspore {
namespace {

constexpr size_t kCounterDigits = 4;

size_t trailingCounter(std::string_view name) {
  for (size_t at = name.rfind('_'); at != kNowhere; at = at == 0 ? kNowhere : name.rfind('_', at - 1)) {
    const size_t end = at + 1 + countDigits(name.substr(at + 1));
    if (end - at > kCounterDigits && (end == name.size() || !isLetter(name[end]))) return at;
  }
  return kNowhere;
}

bool isFusionPass(std::string_view title) { return consume(title, "stage") && countDigits(title) > 0; }

std::string_view withoutLeadingNumber(std::string_view text) {
  const size_t digits = countDigits(text);
  return digits > 0 && text.substr(digits).starts_with('_') ? text.substr(digits + 1) : text;
}

// Those that start with `prefix`, in natural order.
std::vector<std::string> entriesOf(const std::string& folder, std::string_view prefix) {
  std::vector<std::string> names;
  try {
    forEachEntry(folder, [&](std::string_view name) {
      if (name.starts_with(prefix)) names.emplace_back(name);
      return names.size() < limits::kFolderEntries;
    });
  } catch (const Error&) {
    return {};
  }
  std::ranges::sort(names, naturallyBefore);
  return names;
}

}  // namespace

FileName FileName::of(std::string_view name) {
  FileName parts;
  const size_t leading = countDigits(name);
  bool leadsWithCounter = leading >= kCounterDigits && name.substr(leading).starts_with('_');
  if (leadsWithCounter) {
    parts.counter = parseInteger(name.substr(0, leading));
    name.remove_prefix(leading + 1);
    // A fusion pass has two numbers. The leading one counts only fusion passes.
    leadsWithCounter = !isFusionPass(name);
  }
  if (const size_t trailing = trailingCounter(name); !leadsWithCounter && trailing != kNowhere) {
    const size_t digits = countDigits(name.substr(trailing + 1));
    parts.counter = parseInteger(name.substr(trailing + 1, digits));
    parts.title = name.substr(0, trailing);
    parts.suffix = name.substr(trailing + 1 + digits);
  }
  if (parts.title.empty()) {
    parts.title = name.substr(0, name.find_first_of(". ~", 1));
    parts.suffix = name.substr(parts.title.size());
  }
  if (withoutLeadingNumber(parts.title) != parts.title) {
    parts.position = parseInteger(parts.title.substr(0, countDigits(parts.title)));
  }
  return parts;
}

std::string FileName::stageName(std::string_view entry) const {
  std::string_view name = title;
  consume(name, "opt_pass_");
  name = withoutLeadingNumber(name);
  if (entry.empty() || !name.ends_with(entry) || kernelGraphNumber(entry)) return std::string(name);
  return std::string(name.substr(0, name.size() - entry.size())) + graphStem(entry);
}

bool isOwnSubfolder(std::string_view name) {
  return name == "verbose_ir_files" || name == "graph_kernel" || name == "bprop";
}

bool isRankFolder(std::string_view name) {
  return consume(name, "rank_") && !name.empty() && countDigits(name) == name.size();
}

std::string_view processFolder(std::string_view path) {
  std::string_view folder = parentPath(path);
  while (isOwnSubfolder(fileName(folder))) folder = parentPath(folder);
  return folder;
}

std::vector<std::string> failureFilesNear(const std::string& folder) {
  // The file goes under the working directory, which usually holds the dump folder.
  std::vector<std::string> bases = {folder, std::string(parentPath(folder))};
  const bool isRank = isRankFolder(fileName(folder));
  if (isRank) bases.emplace_back(parentPath(bases.back()));

  std::vector<std::string> files;
  for (const std::string& base : bases) {
    std::vector<std::string> folders = {base, joinPath(base, "om")};
    if (isRank) folders.push_back(joinPath(joinPath(base, fileName(folder)), "om"));
    for (const std::string& rank : entriesOf(base, "rank_"))
      folders.push_back(joinPath(joinPath(base, rank), "om"));
    for (const std::string& each : folders) {
      for (const std::string& name : entriesOf(each, "analyze_fail")) {
        const std::string path = joinPath(each, name);
        if (std::ranges::find(files, path) == files.end()) files.push_back(path);
      }
    }
  }
  // A cycle is reported among the dumps.
  for (const std::string& name : entriesOf(folder, "TOPO_SORT_CIRCLE_GRAPHS"))
    files.push_back(joinPath(folder, name));
  return files;
}

}  // namespace irnav::mindspore

#include "readers/runs/somas_plan.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <unordered_map>

#include "support/error.h"
#include "support/limits.h"
#include "support/line_reader.h"
#include "support/text.h"

namespace irnav::runs {
namespace {

using Words = std::vector<std::string_view>;

// Tabs part the columns, but an editor may have turned them into spaces.
Words wordsOfRow(std::string_view row) {
  Words words;
  for (row = trimLeft(row); !row.empty(); row = trimLeft(row)) {
    words.push_back(row.substr(0, row.find_first_of("\t \r")));
    row.remove_prefix(words.back().size());
  }
  return words;
}

// The 12 of %12T, #12S or $12. Sums of such numbers cannot overflow.
std::optional<int64_t> numberBetween(std::string_view word, std::string_view before, std::string_view after) {
  if (!consume(word, before) || !word.ends_with(after)) return std::nullopt;
  const auto number = parseInteger(word.substr(0, word.size() - after.size()));
  return number && *number >= 0 && *number <= kMostTensorBytes ? number : std::nullopt;
}

// The tensors in `label[%1T, %2P, ]` or `label[%1T %2T ]`.
std::vector<int64_t> tensorsListed(std::string_view row, std::string_view label) {
  const size_t start = row.find(label);
  if (start == std::string_view::npos) return {};
  row.remove_prefix(start + label.size());
  std::vector<int64_t> ids;
  for (const std::string_view word : wordsOfRow(row.substr(0, row.find(']')))) {
    if (const auto id = numberBetween(word.substr(0, word.find(',')), "%", "T")) ids.push_back(*id);
  }
  return ids;
}

class PlanReader {
 public:
  void read(const Line& line) {
    const std::string_view text = trim(line.text);
    std::string_view rest = text;
    line_ = line.number;
    if (text.starts_with("All ")) {
      table_ = text;
    } else if (consume(rest, "Total Memory Size after reused:")) {
      plan_.reserved = numberBetween(trim(rest), "", "");
    } else if (text.starts_with("union tensors")) {
      unions_.push_back(tensorsListed(text, "["));
    } else if (text.starts_with('%') && table_.starts_with("All Parameters")) {
      addParameter(wordsOfRow(text));
    } else if (text.starts_with('%') && table_.starts_with("All Tensors")) {
      addTensor(wordsOfRow(text));
    } else if (text.starts_with('$') && table_.starts_with("All Nodes")) {
      addKernel(text);
    }
  }

  MemoryPlan finish(const std::string& path) && {
    if (rows_.empty() && !plan_.reserved)
      throw Error(path + " is no memory plan: it has no table of tensors, so it may be cut short");
    if (!plan_.reserved) complain("the plan ends early, so tensors may be missing or counted twice");
    for (const Row& row : rows_) {
      if (row.tensor.last >= plan_.kernels.size()) plan_.kernels.resize(row.tensor.last + 1);
      MemoryPlan::Kernel& maker = plan_.kernels[row.tensor.maker];
      // A cut plan has lost its list of kernels, but each tensor names its own.
      if (maker.name.empty()) maker = {row.maker, row.line};
      if (!row.tensor.workspace) maker.resultBytes += row.realBytes;
    }
    mergeUnions();
    return std::move(plan_);
  }

 private:
  struct Row {
    MemoryPlan::Tensor tensor;
    int64_t realBytes = 0;
    std::string maker;
    uint32_t line = 0;
    bool fromStart = false;
    bool toEnd = false;
  };

  void complain(std::string what) {
    if (plan_.problems.size() < limits::kProblemsPerFile)
      plan_.problems.push_back({line_, 1, std::move(what)});
  }

  void addParameter(const Words& words) {
    const auto bytes = words.size() > 1 ? numberBetween(words[1], "#", "S") : std::nullopt;
    if (!bytes) return complain("a parameter has no size");
    plan_.outsideBytes = std::min(plan_.outsideBytes + *bytes, kMostPlannedBytes);
  }

  // %0T, aligned size, real size, offset, kind, lifelong, first kernel, last kernel, maker
  void addTensor(const Words& words) {
    if (words.size() < 9) return complain("a tensor's row is cut short");
    const auto id = numberBetween(words[0], "%", "T");
    const auto bytes = numberBetween(words[1], "#", "S");
    const auto real = numberBetween(words[2], "#", "S");
    const auto first = numberBetween(words[6], "", "");
    const auto last = numberBetween(words[7], "", "");
    if (!id || !bytes || !real || !first || !last) return complain("a tensor's size or life is not a number");
    if (*first > *last || *last >= kMostPlannedKernels) return complain("a tensor's life is impossible");
    if (total_ + *bytes + *real > kMostPlannedBytes) return complain("the sizes are impossibly large");
    if (!rowOf_.try_emplace(*id, rows_.size()).second) return complain("a tensor is listed twice");
    total_ += *bytes + *real;
    const auto born = static_cast<uint32_t>(*first);
    const bool always = words[5].ends_with("All");
    rows_.push_back({{*bytes, born, born, static_cast<uint32_t>(*last), words[4] == "Workspace"},
                     *real,
                     std::string(words[8]),
                     line_,
                     always || words[5].ends_with("Start"),
                     always || words[5].ends_with("End")});
  }

  void addKernel(std::string_view row) {
    const Words words = wordsOfRow(row);
    const auto index = numberBetween(words[0], "$", "");
    if (!index || *index >= kMostPlannedKernels || words.size() < 2)
      return complain("a kernel has no number or name");
    const auto kernel = static_cast<uint32_t>(*index);
    if (kernel >= plan_.kernels.size()) plan_.kernels.resize(kernel + 1);
    plan_.kernels[kernel] = {std::string(words[1]), line_};
    for (const int64_t id : tensorsListed(row, "inputs[")) {
      const auto found = rowOf_.find(id);
      if (found == rowOf_.end()) continue;
      MemoryPlan::Tensor& tensor = rows_[found->second].tensor;
      if (tensor.first <= kernel && kernel <= tensor.last) tensor.readers.push_back(kernel);
    }
  }

  void mergeUnions() {
    std::vector<size_t> owner(rows_.size());
    std::iota(owner.begin(), owner.end(), 0);
    const auto ownerOf = [&](size_t row) {
      while (owner[row] != row) row = owner[row] = owner[owner[row]];
      return row;
    };
    for (std::vector<int64_t>& ids : unions_) {
      std::erase_if(ids, [&](int64_t id) { return !rowOf_.contains(id); });
      for (const int64_t id : ids) {
        const size_t one = ownerOf(rowOf_[ids[0]]);
        const size_t other = ownerOf(rowOf_[id]);
        owner[std::max(one, other)] = std::min(one, other);
      }
    }
    for (size_t at = 0; at < rows_.size(); ++at) {
      MemoryPlan::Tensor& part = rows_[at].tensor;
      if (rows_[at].fromStart) part.first = 0;
      if (rows_[at].toEnd) part.last = static_cast<uint32_t>(plan_.kernels.size() - 1);
      if (ownerOf(at) == at) continue;
      MemoryPlan::Tensor& whole = rows_[ownerOf(at)].tensor;
      whole.bytes = std::max(whole.bytes, part.bytes);
      whole.first = std::min(whole.first, part.first);
      whole.last = std::max(whole.last, part.last);
      whole.readers.insert(whole.readers.end(), part.readers.begin(), part.readers.end());
    }
    for (size_t at = 0; at < rows_.size(); ++at) {
      if (ownerOf(at) != at || rows_[at].tensor.bytes == 0) continue;
      std::ranges::sort(plan_.tensors.emplace_back(std::move(rows_[at].tensor)).readers);
    }
  }

  MemoryPlan plan_;
  std::string table_;
  uint32_t line_ = 0;
  int64_t total_ = 0;
  std::vector<Row> rows_;
  std::unordered_map<int64_t, size_t> rowOf_;
  std::vector<std::vector<int64_t>> unions_;
};

}  // namespace

MemoryPlan readSomasPlan(const Source& file, const Task& task) {
  PlanReader reader;
  LineReader lines(file, task);
  for (Line line; lines.next(line);) reader.read(line);
  return std::move(reader).finish(file.path());
}

bool isRecomputedCopy(const NodeTraits& kernel) { return contains(kernel.attributes.text(), "duplicated: "); }

std::string_view recomputationMark(const NodeTraits& kernel) {
  const std::string_view attributes = kernel.attributes.text();
  const size_t start = std::min(attributes.find("recompute_id: "), attributes.size());
  return attributes.substr(start, attributes.find('\n', start) - start);
}

}  // namespace irnav::runs

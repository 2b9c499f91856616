#include "readers/mindspore/mindspore_reader.h"

#include "readers/mindspore/arrange.h"
#include "readers/mindspore/bare_numbers.h"
#include "readers/mindspore/colours.h"
#include "readers/mindspore/details_reader.h"
#include "readers/mindspore/error_log.h"
#include "readers/mindspore/file_names.h"
#include "readers/mindspore/lines.h"
#include "readers/mindspore/names.h"
#include "readers/mindspore/rank_settings.h"
#include "readers/mindspore/refusal_reader.h"
#include "readers/mindspore/scanner.h"
#include "readers/mindspore/semantics_reader.h"
#include "readers/mindspore/source_clues.h"
#include "readers/mindspore/statement.h"
#include "readers/mindspore/traits_reader.h"
#include "support/limits.h"

namespace irnav {
namespace {

using namespace mindspore;

// Actor sets and other IRs also have `%0 = f(…)`, so an excerpt must show more than that.
bool isExcerptLine(std::string_view line) {
  if (line.starts_with("%para")) return contains(line, ": <");
  if (!startsNode(line)) return false;
  const bool hasDebugName = line[1 + countDigits(line.substr(1))] == '(' && contains(line, ") = ");
  return hasDebugName || contains(line, "#scope: ") || contains(line, ")    #(");
}

// Judges by the first line that only a MindSpore dump has.
std::optional<Section> sectionOf(std::string_view text) {
  while (!text.empty()) {
    const std::string_view line = trim(takeLine(text));
    if (line.empty()) continue;
    if (const auto entry = entryName(line)) return Section{.entry = std::string(*entry)};
    if (const auto name = numberedGraphName(line)) {
      return Section{.entry = std::string(*name), .title = std::string(kFuncgraphSyntax)};
    }
    if (startsFailureText(line) || startsCycleReport(line) ||
        line.starts_with("# 1.This file shows the parsed IR info")) {
      // MindSpore's console output has `- Caught exception:` too, but no banner.
      if (line.starts_with('#')) return Section{.title = std::string(kFailedCompilation)};
    } else if (startsSignature(line) || line == "subgraph attr:" || isExcerptLine(line)) {
      return Section();
    }
  }
  return std::nullopt;
}

bool isActorSetOrDrawing(std::string_view head) {
  return head.starts_with("digraph") || trimLeft(head).starts_with("[Device tensor stores]");
}

class MindsporeReader final : public Reader {
 public:
  std::string_view format() const override { return "mindspore"; }

  std::vector<Section> recognise(const Source& file, std::string_view head,
                                 const Task& /*task*/) const override {
    if (isActorSetOrDrawing(head)) return {};
    // The last line of the head may be cut, and an entry name with it.
    auto section = sectionOf(head.size() < file.size() ? head.substr(0, head.rfind('\n') + 1) : head);
    const bool isText = head.find('\0') == std::string_view::npos;
    if (!section && isText && head.size() < file.size())
      section = sectionOf(file.read(0, limits::kLogPreambleBytes));
    if (!section) return {};
    section->end = file.size();
    return {std::move(*section)};
  }

  Landmarks landmarks() const override {
    using enum Landmark::Kind;
    static const std::vector<Landmark> kLandmarks = {
        {Title, "# IR entry"},
        {Title, "#IR entry"},
        {Title, "# The following shows the "},
        {Title, "# 1.This file shows"},
        {Title, "# [No."},
        {Title, "# Graph cycle exists"},
        {Title, "subgraph @"},
        {Margin, "# Total subgraph"},
        {Margin, "subgraph attr:"},
        {Margin, "funcgraph fg_"},
        {Indented, "%", " = "},
        {Indented, "%para"},
        {Error, "Traceback (most recent call last)"},
        {Error, "- C++ Call Stack"},
        {Error, "- The Traceback of Net"},
        {Error, "[ERROR] ", "):"},
        {Error, "[CRITICAL] ", "):"},
        {Error, "[EXCEPTION] ", "):"},
    };
    return kLandmarks;
  }

  FolderExtent extentOf(const std::string& path) const override {
    return {std::string(processFolder(path)), 2};
  }
  bool ownsSubfolder(std::string_view name) const override { return isOwnSubfolder(name); }

  bool keepsCalls(std::string_view stageName) const override {
    return stageName == "type_inference" || stageName == "auto_monad";
  }

  void arrange(const std::vector<DumpFile>& files, Folder& folder) const override {
    mindspore::arrange(files, folder);
  }

  Dump scan(const Source& stage, const Task& task) const override { return mindspore::scan(stage, task); }

  Traits readTraits(const Source& stage, const Dump& dump, const Task& task) const override {
    return mindspore::readTraits(stage, dump, task);
  }

  Details readDetails(const Source& stage, const Dump& dump, NodeId node) const override {
    return mindspore::readDetails(stage, dump, node);
  }

  bool borrowsFrames() const override { return true; }
  Clues readClues(const Program& program) const override { return readSourceClues(program); }

  bool hasShapeRules() const override { return true; }
  Semantics readSemantics(const Program& program, const Task& task) const override {
    return mindspore::readSemantics(program, task);
  }

  std::optional<int64_t> rankOfFolder(std::string_view name) const override {
    return isRankFolder(name) ? parseInteger(name.substr(name.rfind('_') + 1)) : std::nullopt;
  }
  Hash settingsOfEveryRank(const Program& program) const override {
    return mindspore::settingsOfEveryRank(program);
  }

  bool cutsProgram(std::string_view stageName) const override { return stageName == "step_parallel_end"; }

  std::optional<Refusal> readRefusal(const Source& log, const Task& task) const override {
    return mindspore::readRefusal(log, task);
  }

  std::vector<Token> colour(std::string_view text) const override { return colourTokens(text); }

  std::string bareConstant(std::string_view text) const override { return withBareNumbers(text); }

  std::vector<std::string> failureFilesNear(const std::string& folder) const override {
    return mindspore::failureFilesNear(folder);
  }

  std::optional<ErrorLog> readErrorLog(const Source& log, const Task& task) const override {
    return mindspore::readErrorLog(log, task);
  }

  std::string_view operatorMeantBy(std::string_view pasted) const override { return pastedOperator(pasted); }

  std::string literalOf(std::string_view constant) const override { return pythonLiteral(constant); }

  std::string_view describeSibling(std::string_view name, std::string_view head) const override {
    if (name.ends_with(".mindir")) return "a binary MindIR model, as export() writes it";
    if (name.ends_with(".pb")) return "a binary graph for MindInsight";
    if (name.ends_with(".ckpt")) return "a checkpoint of weights";
    if (head.starts_with("digraph")) return "a Graphviz drawing";
    if (name.starts_with("somas_")) return "a table of the memory planner";
    if (contains(name, "actor_set") || isActorSetOrDrawing(head)) return "the runtime's list of actors";
    if (name.starts_with("tracker_graph") || contains(head, "task_info:"))
      return "the memory tracker's graph";
    return {};
  }

  std::string_view howToDump() const override {
    return "To make MindSpore write text dumps, run with MS_DEV_SAVE_GRAPHS=2 MS_DEV_SAVE_GRAPHS_PATH=dump, "
           "or "
           "call mindspore.set_context(save_graphs=2, save_graphs_path=\"dump\").";
  }
};

}  // namespace

const Reader& mindsporeReader() {
  static const MindsporeReader kReader;
  return kReader;
}

}  // namespace irnav

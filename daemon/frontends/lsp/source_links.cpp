// From a dump to the program that was compiled.
#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <set>
#include <unordered_map>

#include "frontends/lsp/features.h"
#include "frontends/lsp/uri.h"
#include "queries/common/nodes.h"
#include "queries/common/source_files.h"
#include "queries/source.h"
#include "support/error.h"
#include "support/line_reader.h"
#include "support/text.h"

namespace irnav::lsp {
namespace {

constexpr size_t kMostLinks = 20000;

// The number that follows a path, as in `net.py:12`, `net.py(12)` or `"net.py", line 12`.
std::optional<int64_t> lineNumberAfter(std::string_view text) {
  constexpr size_t kLongestGap = 8;
  const size_t start = text.substr(0, kLongestGap + 1).find_first_of("0123456789");
  if (start == 0 || start == std::string_view::npos) return std::nullopt;
  text.remove_prefix(start);
  return parseInteger(text.substr(0, countDigits(text)));
}

// Finds the paths of a stage's frames in its text, which needs no knowledge of how a format prints them.
class LinkFinder {
 public:
  LinkFinder(Context& context, const OpenStage& stage, Value& links)
      : context_(context), stage_(stage), links_(links) {
    const Traits& traits = stage.traits();
    for (const Frame& frame : traits.frames) addFile(frame);
  }

  void findAll() {
    LineReader reader(stage_.source(), context_.task);
    for (Line line; links_.size() < kMostLinks && reader.next(line);) {
      for (const std::string_view ending : endings_) {
        for (size_t at = line.text.find(ending); at != std::string_view::npos;
             at = line.text.find(ending, at + 1)) {
          addLink(line, at + ending.size());
        }
      }
    }
  }

 private:
  struct File {
    const Frame* frame = nullptr;  // one that lies in it
    std::string here;              // its path on this machine, once asked for
  };

  void addFile(const Frame& frame) {
    const std::string_view path = frame.path;
    const size_t dot = path.rfind('.');
    if (dot == std::string_view::npos) return;
    endings_.insert(path.substr(dot));
    lengths_.insert(path.size());
    files_.try_emplace(path, File{&frame});
  }

  void addLink(const Line& line, size_t end) {
    const std::optional<int64_t> number = lineNumberAfter(line.text.substr(end));
    if (!number) return;
    for (auto length = lengths_.lower_bound(end); length != lengths_.end(); ++length) {
      const auto found = files_.find(line.text.substr(end - *length, *length));
      if (found == files_.end()) continue;
      const std::string& target = locate(found->second);
      const Location name =
          locationAt(stage_, {line.number, static_cast<uint32_t>(end - *length + 1)}, *length);
      links_.push(Value::map({{"range", context_.range(name, name.length.value_or(0))},
                              {"target", fmt::format("{}#L{}", uriOf(target), *number)}}));
      return;
    }
  }

  const std::string& locate(File& file) {
    if (!file.here.empty()) return file.here;
    file.here = SourceFiles(context_.editor.sourceMap, stage_).resolve(*file.frame).path;
    if (!file.here.starts_with('/')) file.here = absolutePath(joinPath(parentPath(stage_.path()), file.here));
    return file.here;
  }

  Context& context_;
  const OpenStage& stage_;
  Value& links_;
  std::unordered_map<std::string_view, File> files_;
  std::set<std::string_view> endings_;
  std::set<size_t, std::greater<>> lengths_;
};

}  // namespace

Value sourceLine(Context& context, const Value& parameters) {
  const Place place = context.place(parameters);
  if (place.line == 0) return Value::list();
  const Listing<FrameInfo> frames = context.ask(query::source, {place, context.editor.sourceMap});
  if (frames.empty()) return Value::list();
  const FrameInfo& frame = nearestUserFrame(frames);
  if (frame.found == true) return Value::list({context.location(frame)});
  context.tell(Severity::Information,
               fmt::format("{}:{} is not on this machine. It reads: {}", frame.path, frame.line, frame.text));
  return Value::list();
}

Value sourceLinks(Context& context, const Value& parameters) {
  const std::string path = context.document(parameters);
  Value links = Value::list();
  for (const uint32_t line : context.workspace.stageLines(path, context.task)) {
    if (links.size() >= kMostLinks) break;
    const OpenStage stage = context.workspace.open(path, line, context.task);
    LinkFinder(context, stage, links).findAll();
  }
  return links;
}

}  // namespace irnav::lsp

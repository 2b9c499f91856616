// What a feature gets for one request, on a worker: a way to ask queries, and the conversions between
// irnav's places (paths, lines and bytes from 1) and the protocol's (URIs, lines and code units from 0).
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "frontends/lsp/buffer.h"
#include "frontends/lsp/report_folder.h"
#include "queries/common/follower.h"
#include "support/writer.h"

namespace irnav::lsp {

// What the editor has told us. Replaced, never changed, so that a request sees the state that it was asked
// in.
struct Editor {
  bool countsBytes = false;  // else UTF-16 code units
  bool nestsSymbols = false;
  bool readsMarkdown = true;
  bool showsProgress = false;
  bool showsDocuments = false;
  bool takesActionLiterals = false;  // else a code action is a bare command
  bool wantsAllTokens = true;
  bool refreshesHints = false;
  std::string root;
  std::vector<std::string> sourceMap;                      // FROM=TO, for source files
  std::map<std::string, std::shared_ptr<Buffer>> buffers;  // by path
};

// Numbered as in the protocol.
enum class Severity : uint8_t { Error = 1, Warning, Information };

// What goes to the editor besides the reply.
struct Outbox {
  bool isQuiet = false;  // nobody asked, so neither messages nor warnings are shown
  std::vector<std::pair<Severity, std::string>> messages;
  std::vector<std::string> warnings;  // of queries, which repeat them with every answer

  // The answer of a code action: a place to open, and its text for an editor that cannot open it.
  struct Shown {
    std::string uri;
    Value selection;
    std::vector<std::string> lines;
  };
  std::optional<Shown> shown;
  std::optional<Place> pending;  // a row whose source line is still to be worked out
};

class Context {
 public:
  Context(Workspace& workspace, ReportFolder& reports, const Editor& editor, const Task& task, Outbox& outbox)
      : workspace(workspace), reports(reports), editor(editor), task(task), outbox(outbox) {}

  Workspace& workspace;
  ReportFolder& reports;
  const Editor& editor;
  const Task& task;
  Outbox& outbox;
  Writable longResult;  // If it is set, it is the reply in place of what the feature returns.

  template <typename Result, typename Arguments>
  Result ask(Result (*query)(Request&, const Arguments&), const std::type_identity_t<Arguments>& arguments) {
    Result result;
    warn(Request::run(workspace, task, "the request",
                      [&](Request& request) { result = query(request, arguments); }));
    return result;
  }
  void warn(const std::vector<std::string>& warnings) {
    outbox.warnings.insert(outbox.warnings.end(), warnings.begin(), warnings.end());
  }
  void tell(Severity severity, std::string message) {
    outbox.messages.emplace_back(severity, std::move(message));
  }

  // The path of `parameters.textDocument`. Throws an Error if its buffer has unsaved edits.
  std::string document(const Value& parameters);
  void requireSaved(const std::string& path);
  std::string whyUnsaved(const std::string& path);  // or ""

  // The place of `textDocument` and `position`. In a report it is where that line leads, which may be a
  // place without a line, or even without a path.
  Place place(const Value& parameters);
  Place place(const std::string& path, const Value& position);

  uint32_t character(const std::string& path, int64_t line, int64_t column);
  Value position(const std::string& path, int64_t line, int64_t column);
  Value endOfLine(const std::string& path, int64_t line);
  Value linesRange(const std::string& path, int64_t first, int64_t last);

  Value range(const Place& start, uint32_t length = 0);
  Value range(const Location& name) { return range(name, name.length.value_or(0)); }
  template <typename Located>
  Value location(const Located& place) {
    return Value::map({{"uri", uri(place.path)}, {"range", range(place)}});
  }
  template <typename Located>
  Value locations(const std::vector<Located>& places) {
    Value converted = Value::list();
    for (const Located& each : places) converted.push(location(each));
    return converted;
  }
  std::string uri(const std::string& path) const;

  // A jump looks the same whether or not it is sure, so anything less than a counterpart is also said.
  void tellIfInexact(const MatchInfo& found);

 private:
  Place placeFromReport(const std::string& report, uint32_t line);
  const FileText& text(const std::string& path);

  std::map<std::string, std::shared_ptr<const FileText>> texts_;
};

// The path of `parameters.textDocument`, saved or not.
std::string documentPath(const Value& parameters);

Value rangeOf(Value start, Value end);

}  // namespace irnav::lsp

// What a feature gets for one request, on a worker: the service's methods, and the conversions between its
// places (paths, lines and bytes from 1) and the protocol's (URIs, lines and code units from 0).
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "frontends/lsp/buffer.h"
#include "frontends/lsp/report_folder.h"
#include "service/workspace.h"
#include "support/value.h"

namespace irnav::lsp {

// What the editor has told us. Replaced, never changed, so that a request sees the state that it was asked
// in.
struct Editor {
  bool countsBytes = false;  // else UTF-16 code units
  bool nestsSymbols = false;
  bool readsMarkdown = true;
  bool showsProgress = false;
  std::string root;
  Value sourceMap;                                         // FROM=TO, for source files
  std::map<std::string, std::shared_ptr<Buffer>> buffers;  // by path
};

// Numbered as in the protocol.
enum class Severity : uint8_t { Error = 1, Warning, Information };

// What goes to the editor besides the reply.
struct Outbox {
  bool isQuiet = false;  // nobody asked, so messages are not shown
  std::vector<std::pair<Severity, std::string>> messages;
  std::vector<std::string> warnings;  // of the service, which repeats them with every answer
  std::string report;                 // to be opened
  uint32_t reportLine = 0;            // for the cursor, from 0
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

  Value ask(std::string_view method, const Value& arguments);
  // Drops the warnings: for what an editor asks by itself.
  Value askQuietly(std::string_view method, const Value& arguments) const;
  Value withSourceMap(Value arguments) const { return std::move(arguments.set("map", editor.sourceMap)); }
  void tell(Severity severity, std::string message) {
    outbox.messages.emplace_back(severity, std::move(message));
  }

  // The path of `parameters.textDocument`. Throws an Error if its buffer has unsaved edits.
  std::string document(const Value& parameters);
  void requireSaved(const std::string& path);
  std::string whyUnsaved(const std::string& path);  // or ""

  // {path, line, column} of `textDocument` and `position`. In a report, of what its line leads to; null if
  // that is nothing.
  Value place(const Value& parameters);
  Value place(const std::string& path, const Value& position);

  uint32_t character(const std::string& path, int64_t line, int64_t column);
  Value position(const std::string& path, int64_t line, int64_t column);
  Value endOfLine(const std::string& path, int64_t line);
  Value linesRange(const std::string& path, int64_t first, int64_t last);

  // From the service's {path, line, column, length}.
  Value range(const Value& location);
  Value location(const Value& location);
  Value locations(const Value& locations);
  std::string uri(const std::string& path) const;

  // A jump looks the same whether or not it is sure, so anything less than a counterpart is also said.
  void tellIfInexact(const Value& match);

 private:
  Value placeFromReport(const std::string& report, uint32_t line);
  const FileText& text(const std::string& path);

  std::map<std::string, std::shared_ptr<const FileText>> texts_;
};

// The path of `parameters.textDocument`, saved or not.
std::string documentPath(const Value& parameters);

Value rangeOf(Value start, Value end);

// A place without its column: the node that the line belongs to.
Value lineOf(const Value& place);

}  // namespace irnav::lsp

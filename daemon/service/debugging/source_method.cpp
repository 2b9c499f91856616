#include "service/debugging/debugging_methods.h"
#include "service/debugging/frames.h"

namespace irnav {
namespace {

Value source(Request& request) {
  const Cursor cursor = request.cursor();
  SourceFiles files(request, cursor.stage.path());
  // A weight has no frames, but the statement that uses it under the cursor does.
  NodeId node = cursor.nodes.size() == 1 ? cursor.nodes[0] : kNone;
  if (node == kNone || cursor.stage.traits().stacksOf(node).empty()) node = cursor.statement;
  return node == kNone ? Value::list() : framesValue(cursor.stage, node, files, request["all"].flag());
}

void renderSource(const Value& frames, const Value& /*arguments*/, Page& page) {
  framesTable(frames, false, page).writeTo(page);
}

}  // namespace

Method sourceMethod() {
  return {.name = "source",
          .summary = "The source lines that a node came from, innermost first",
          .arguments = {kPosition,
                        kSourceMap,
                        {"all", Argument::Type::Flag, "also the frames of merged and forward nodes"}},
          .result =
              "[frame], each with `found`, `dump_path`, `origin` and `shared`; `path` is the local file "
              "when it was found, and `edited` says that it no longer has the quoted line there",
          .run = source,
          .render = renderSource};
}

}  // namespace irnav

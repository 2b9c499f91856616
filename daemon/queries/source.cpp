#include "queries/source.h"

#include "queries/common/source_files.h"

namespace irnav {

Listing<FrameInfo> query::source(Request& request, const SourceArguments& arguments) {
  const Cursor cursor = request.cursor(arguments.at);
  SourceFiles files(arguments.map, cursor.stage.path());
  // A weight has no frames, but the statement that uses it under the cursor does.
  NodeId node = cursor.nodes.size() == 1 ? cursor.nodes[0] : kNone;
  if (node == kNone || cursor.stage.traits().stacksOf(node).empty()) node = cursor.statement;
  return node == kNone ? Listing<FrameInfo>() : files.framesOf(cursor.stage, node, arguments.all);
}

}  // namespace irnav

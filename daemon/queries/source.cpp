#include "queries/source.h"

#include "analysis/provenance/provenance.h"
#include "queries/common/source_files.h"

namespace irnav {

Listing<FrameInfo> query::source(Request& request, const SourceArguments& arguments) {
  const Cursor cursor = request.cursor(arguments.at);
  SourceFiles files(arguments.map, cursor.stage);
  // A weight has no frames, but the statement that uses it under the cursor does.
  NodeId node = cursor.nodes.size() == 1 ? cursor.nodes[0] : kNone;
  if (node == kNone || !cursor.stage.provenance().nodes[node].isKnown()) node = cursor.statement;
  return node == kNone ? Listing<FrameInfo>() : files.framesOf(node, arguments.all);
}

}  // namespace irnav

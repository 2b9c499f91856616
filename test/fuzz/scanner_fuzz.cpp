// The MindSpore reader at all three depths, and the file names that it orders.
#include <cstdlib>

#include "readers/mindspore/file_names.h"
#include "readers/mindspore/mindspore_reader.h"

using namespace irnav;

namespace {

void require(bool holds) {
  if (!holds) std::abort();
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const std::string text(reinterpret_cast<const char*>(data), size);
  const Reader& reader = mindsporeReader();
  const Source source = Source::fromText(text);
  const Task task;
  reader.recognise(source, text, task);
  reader.describeSibling("", text);
  mindspore::FileName::of(text.substr(0, 60)).stageName(text.substr(0, 20));

  const Dump dump = reader.scan(source, task);
  const Traits traits = reader.readTraits(source, dump, task);
  for (NodeId id = 0; id < dump.nodeCount(); ++id) {
    const Node node = dump.node(id);
    require(node.begin <= node.end && node.end <= size && node.graph < dump.graphs().size());
    require(node.line <= node.lastLine && node.lastLine <= dump.lineCount());
    require(id == 0 || dump.node(id - 1).line <= node.line);
    const Details details = reader.readDetails(source, dump, id);
    require(details.operands.size() == traits.constants(id).size());
    for (const Reference& reference : dump.references(id)) {
      require(reference.use != Use::Operand || reference.slot < details.operands.size());
      for (const NodeId target : dump.targets(reference)) require(!dump.uses(target).empty());
    }
  }
  return 0;
}

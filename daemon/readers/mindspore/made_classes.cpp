#include "readers/mindspore/made_classes.h"

#include <fmt/format.h>

#include <set>

#include "readers/mindspore/statement.h"
#include "support/limits.h"
#include "support/text.h"

namespace irnav::mindspore {

std::string classMadeBy(const Source& stage, const Dump& dump, NodeId node, std::string_view debugName,
                        size_t operands) {
  constexpr std::string_view kMakes = "{[0]: ValueNode<ClassType> class '";
  const GraphId graph = dump.node(node).graph;
  const NodeId last = graph == kNone ? kNone : dump.graph(graph).result;
  if (last == kNone) return {};
  const size_t begin = dump.node(last).end;
  const size_t end = last + 1 < dump.nodeCount() ? dump.node(last + 1).end : stage.size();
  const std::string below = stage.read(begin, std::min(end - begin, limits::kMiB));

  std::set<std::string_view> names;
  for (std::string_view text = below; !text.empty();) {
    const std::string_view line = takeLine(text);
    const size_t at = line.find(kMakes);
    if (at == std::string_view::npos || !line.substr(0, at).ends_with(debugName)) continue;
    const auto hasOperand = [&](size_t number) { return contains(line, fmt::format("[{}]: ", number)); };
    if (!hasOperand(operands) || hasOperand(operands + 1)) continue;
    const std::string_view rest = line.substr(at + kMakes.size());
    const std::string_view qualified = rest.substr(0, rest.find('\''));
    names.insert(qualified.substr(qualified.rfind('.') + 1));
  }
  return std::string(names.size() == 1 ? *names.begin() : "");
}

}  // namespace irnav::mindspore

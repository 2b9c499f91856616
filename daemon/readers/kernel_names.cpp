#include "readers/kernel_names.h"

#include <set>

#include "support/text.h"

namespace irnav {
namespace {

constexpr std::string_view kNumberMark = "-op";

// Old releases count all kernels together, and never count them again.
bool countsAllKernelsTogether(const Traits& traits) {
  constexpr size_t kEnoughToTell = 4;
  std::set<std::string_view> numbers;
  for (const NodeTraits& node : traits.nodes) {
    const std::string_view name = node.fullName.last.text();
    const size_t mark = name.rfind(kNumberMark);
    if (mark != std::string_view::npos && !numbers.insert(name.substr(mark)).second) return false;
  }
  return numbers.size() >= kEnoughToTell;
}

}  // namespace

std::string flattenedName(std::string_view name) {
  std::string flat;
  flat.reserve(name.size());
  for (size_t at = 0; at < name.size(); ++at) {
    const bool isOldSlash = name.substr(at).starts_with("--");
    flat += isOldSlash || contains("/.\\ ", name.substr(at, 1)) ? '_' : name[at];
    at += isOldSlash ? 1 : 0;
  }
  return flat;
}

std::optional<int64_t> kernelGraphOfTrack(const Track& track) {
  std::string_view name = track.name;
  if (track.kind != Track::Kind::Branch || !consume(name, "kernel_graph")) return std::nullopt;
  return parseInteger(name);
}

bool isBeforeRenumbering(const Stage& stage) { return stage.name.starts_with("graph_before_reset_id"); }

bool isFinalKernelGraphFile(std::string_view name) {
  return contains(name, "graph_build_") && name.ends_with(".ir");
}

std::optional<int64_t> kernelGraphOfCopy(std::string_view fileName) {
  if (!consume(fileName, "ms_output_trace_code_graph_") || !fileName.ends_with(".ir")) return std::nullopt;
  return parseInteger(fileName.substr(0, fileName.size() - 3));
}

std::vector<std::string> KernelRenumbering::newNames(const Program& graph) {
  const bool keepsNumbers = countsAllKernelsTogether(graph.traits);
  std::vector<std::string> names(graph.dump.nodeCount());
  for (NodeId node = 0; node < names.size(); ++node) {
    std::string& name = names[node] = graph.traits.nodes[node].fullName.text();
    const size_t mark = name.rfind(kNumberMark);
    if (keepsNumbers || mark == std::string::npos || !graph.dump.node(node).isOperation()) continue;
    name.resize(mark + kNumberMark.size());
    name += std::to_string(counts_[name]++);
  }
  return names;
}

}  // namespace irnav

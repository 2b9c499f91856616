// Joins the kernel names in what a run left, such as tensor dumps, memory plans and profiles, to the nodes of
// its kernel graphs.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "queries/common/request.h"

namespace irnav {

// Which of its two -opN numbers a kernel's name has. readers/kernel_names.h explains them.
enum class Numbering : uint8_t { Old, New };

struct KernelNode {
  int64_t graph = 0;  // its number, as in kernel_graph3
  NodeId node = kNone;

  auto operator<=>(const KernelNode&) const = default;
};

// The kernel graphs of one process. For one thread at a time.
class KernelGraphs {
 public:
  // Looks under `path`, which a person named, and then in the folders beside `artifacts`, which is the top
  // folder of the files to be joined. Of several dumps it takes that of the rank, and then the nearest.
  static KernelGraphs near(Request& request, const std::string& path, const std::string& artifacts,
                           std::optional<int64_t> rank = {});
  // From the copies in a tensor dump, by their numbers. They lack the stages that correct source lines.
  static KernelGraphs ofCopies(Request& request, const std::map<int64_t, std::string>& files);

  bool empty() const { return graphs_.empty(); }
  bool has(int64_t graph) const { return graphs_.contains(graph); }
  std::vector<int64_t> numbers() const;

  // The graph as it ran. Every KernelNode is a node of this stage, whichever numbering found it.
  OpenStage stage(int64_t graph);

  // `name` is a full name, flattened or not, or the name of a weight or input. Nothing if no node or several
  // have it. Without `graph`, the first graph that has it is meant.
  std::optional<KernelNode> find(std::string_view name, Numbering numbering,
                                 std::optional<int64_t> graph = {});
  const std::string& nameOf(KernelNode kernel, Numbering numbering);

 private:
  struct Names {
    std::vector<std::string> byNode;
    std::unordered_map<std::string, NodeId> byFlatName;
  };
  struct KernelGraph {
    Place last;
    std::optional<Place> beforeRenumbering = {};
    bool hasOldNumbers = false;  // in `last`
    std::map<Numbering, Names> names = {};
  };

  explicit KernelGraphs(Request& request) : request_(&request) {}
  void addTracks(const Folder& folder, const std::string& artifacts, std::optional<int64_t> rank);
  const Names& namesOf(int64_t graph, Numbering numbering);
  static Names indexed(std::vector<std::string> names, const Program& program);

  Request* request_;
  std::map<int64_t, KernelGraph> graphs_;
  std::map<int64_t, OpenStage> open_;
};

}  // namespace irnav

#include "workspace/common_part.h"

#include <algorithm>
#include <numeric>

#include "analysis/following/routes.h"

namespace irnav {
namespace {

// Graphs that a stage has and an earlier one lacks.
struct NewGraphs {
  std::vector<GraphId> graphs;
  size_t memoryBytes() const { return sizeof(NewGraphs) + graphs.size() * sizeof(GraphId); }
};

void sortDistinct(std::vector<GraphId>& graphs) {
  std::ranges::sort(graphs);
  graphs.erase(std::unique(graphs.begin(), graphs.end()), graphs.end());
}

std::vector<GraphId> everyGraphOf(const Dump& dump) {
  std::vector<GraphId> graphs(dump.graphs().size());
  std::iota(graphs.begin(), graphs.end(), 0);
  return graphs;
}

size_t callsIn(const Dump& dump, NodeRange nodes) {
  size_t calls = 0;
  for (NodeId node = nodes.first; node < nodes.end; ++node) calls += dump.role(node) == Role::Call ? 1 : 0;
  return calls;
}

// One stage shows a part of the tree, and the other the whole around it.
class PartFinder {
 public:
  PartFinder(Workspace& workspace, const Folder& folder, const PlacedStage& part, const PlacedStage& whole,
             const Task& task)
      : workspace_(workspace),
        folder_(folder),
        task_(task),
        part_(part),
        whole_(whole),
        dump_(whole.stage.dump()),
        paths_(graphPathsOf(workspace, folder, whole, task)),
        copy_(paths_->find(folder.trackOf(part.id).path)) {}

  GraphId copy() const { return copy_; }

  // The graphs of an earlier whole that the part may have taken operations from.
  std::vector<GraphId> sources() const {
    constexpr uint32_t kMostNodesSearched = 20000;
    if (copy_ == kNone)
      return dump_.nodeCount() <= kMostNodesSearched ? everyGraphOf(dump_) : std::vector<GraphId>();
    const Dump& part = part_.stage.dump();
    if (callsIn(dump_, nodesUnder(dump_, copy_)) <= callsIn(part, {0, part.nodeCount()})) return {};
    return outsideCopy(graphsNamedBy(dump_, copy_));
  }

  // The graphs of a later whole that the part may have given operations to.
  std::vector<GraphId> destinations() const {
    std::vector<GraphId> named =
        copy_ == kNone ? std::vector<GraphId>() : outsideCopy(graphsNamedBy(dump_, copy_));
    if (copy_ != kNone && named.empty()) return {};
    const StageId id =
        nearestShowing(folder_, folder_.stages[whole_.id].track, part_.id, Direction::Backward);
    if (id == kNone) return copy_ == kNone ? everyGraphOf(dump_) : std::vector<GraphId>();
    const PlacedStage earlier = {id, workspace_.open(folder_.stages[id], task_)};
    const auto paths = graphPathsOf(workspace_, folder_, earlier, task_);
    const auto added = newSince(earlier, *paths);
    if (copy_ != kNone) {
      std::erase_if(named, [&](GraphId graph) { return !std::ranges::binary_search(added->graphs, graph); });
      return named;
    }
    // It was renamed, moved, or inlined into its callers.
    std::vector<GraphId> graphs = added->graphs;
    const Dump& dump = earlier.stage.dump();
    std::vector<GraphId> vanished = {paths->find(folder_.trackOf(part_.id).path)};
    for (size_t at = 0; at < vanished.size() && vanished[at] != kNone; ++at) {
      const NodeId header = dump.graph(vanished[at]).header;
      for (const ReferenceId use : header == kNone ? std::span<const ReferenceId>() : dump.uses(header)) {
        const GraphId caller = dump.node(dump.owner(dump.references()[use])).graph;
        if (caller == kNone || std::ranges::find(vanished, caller) != vanished.end()) continue;
        const GraphId stays = paths_->find(paths->of(caller));
        (stays == kNone ? vanished : graphs).push_back(stays == kNone ? caller : stays);
      }
    }
    sortDistinct(graphs);
    return graphs;
  }

 private:
  std::shared_ptr<const NewGraphs> newSince(const PlacedStage& earlier, const GraphPaths& paths) const {
    const Hash key = mix(hashOf("new graphs"), earlier.stage.contentId(), folder_.trackOf(earlier.id).path,
                         whole_.stage.contentId(), folder_.trackOf(whole_.id).path);
    return workspace_.remember<NewGraphs>(key, task_, [&] {
      NewGraphs added = {everyGraphOf(dump_)};
      std::erase_if(added.graphs, [&](GraphId graph) { return paths.find(paths_->of(graph)) != kNone; });
      return added;
    });
  }

  // These graphs and all inside them, but for the part's own copy and the graphs around it.
  std::vector<GraphId> outsideCopy(const std::vector<GraphId>& graphs) const {
    const NodeRange own = nodesUnder(dump_, copy_);
    std::vector<GraphId> outside;
    for (const GraphId graph : graphs) {
      const NodeRange nodes = nodesUnder(dump_, graph);
      if (own.holds(nodes.first) || nodes.holds(own.first)) continue;
      for (GraphId inner = graph; inner < dump_.graphs().size() && nodes.holds(dump_.graph(inner).header);
           ++inner)
        outside.push_back(inner);
    }
    sortDistinct(outside);
    return outside;
  }

  Workspace& workspace_;
  const Folder& folder_;
  const Task& task_;
  const PlacedStage& part_;
  const PlacedStage& whole_;
  const Dump& dump_;
  std::shared_ptr<const GraphPaths> paths_;
  GraphId copy_;
};

}  // namespace

std::shared_ptr<const GraphPaths> graphPathsOf(Workspace& workspace, const Folder& folder,
                                               const PlacedStage& placed, const Task& task) {
  const Hash root = folder.trackOf(placed.id).path;
  return workspace.remember<GraphPaths>(mix(hashOf("graph paths"), placed.stage.contentId(), root), task,
                                        [&] { return GraphPaths(placed.stage.dump(), root); });
}

std::vector<GraphId> graphsNamedBy(const Dump& dump, GraphId graph) {
  std::vector<GraphId> named;
  const NodeRange nodes = nodesUnder(dump, graph);
  for (NodeId node = nodes.first; node < nodes.end; ++node) {
    for (const Reference& reference : dump.references(node)) {
      const NodeId target = reference.use == Use::Operand ? kNone : dump.target(reference);
      if (target != kNone && dump.role(target) == Role::Graph) named.push_back(dump.node(target).graph);
    }
  }
  sortDistinct(named);
  return named;
}

CommonPart commonPartOf(Workspace& workspace, const Folder& folder, const PlacedStage& from,
                        const PlacedStage& to, const Task& task) {
  if (!folder.isTree(from.id) || !inOneCompilation(folder, from.id, to.id)) return {};
  const std::array tracks = {folder.stages[from.id].track, folder.stages[to.id].track};
  if (tracks[0] == tracks[1]) return {.isKnown = true};
  const std::array<const PlacedStage*, 2> stages = {&from, &to};
  CommonPart common = {.isKnown = true, .isPartial = true};
  for (const size_t side : {0, 1}) {
    if (!encloses(folder, tracks[side], tracks[1 - side])) continue;
    const Dump& part = stages[1 - side]->stage.dump();
    // An operation that is no graph has no place that a path could name.
    if (part.graphs().empty() || part.graph(0).header == kNone) {
      common.roots[1 - side] = part.graphs().empty() ? kNone : 0;
      common.donors[side] = everyGraphOf(stages[side]->stage.dump());
      return common;
    }
    const PartFinder finder(workspace, folder, *stages[1 - side], *stages[side], task);
    common.roots[1 - side] = 0;
    common.roots[side] = finder.copy();
    common.donors[side] = stages[side]->id < stages[1 - side]->id ? finder.sources() : finder.destinations();
    return common;
  }
  // One is a callee, and was inlined into the other.
  common.donors = {everyGraphOf(from.stage.dump()), everyGraphOf(to.stage.dump())};
  return common;
}

}  // namespace irnav

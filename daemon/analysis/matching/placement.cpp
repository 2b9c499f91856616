#include "analysis/matching/placement.h"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>
#include <utility>

namespace irnav {
namespace {

// Lists of origins grow with the square of the look-alikes. Past this, a kind is left to plain matching.
constexpr size_t kMostLookAlikes = 512;
constexpr size_t kMostRounds = 8;
constexpr size_t kLongestPlumbing = 8;

using Nodes = std::vector<NodeId>;

// A node's kind is what the move into a segment always keeps. Plumbing without an id has the kind 0, since a
// segment makes its own.
Hash kindOf(const Program& program, NodeId node) {
  const NodeTraits& traits = program.traits.nodes[node];
  const Role role = program.dump.role(node);
  if (!isOperation(role) || role == Role::Return || program.dump.originalOf(node) != node) return 0;
  if (!traits.id.empty()) return mix(program.dump.op(node).hash(), traits.id.hash(), traits.shape.hash());
  if (!Features{.role = role}.computes()) return 0;
  return mix(program.dump.op(node).hash(), traits.gradientOf.hash(), traits.scope.hash(),
             traits.shape.hash());
}

// A mark is a feature that the move into a segment usually keeps. They are tried in this order.
enum class Mark : uint8_t { ElementType, Serial, Stack, UserLine, Line };

Hash markOf(Mark mark, const Program& program, NodeId node) {
  const Traits& traits = program.traits;
  const auto placeOf = [](const Frame* frame) { return frame == nullptr ? 0 : frame->place; };
  switch (mark) {
    case Mark::ElementType:
      return traits.nodes[node].element.hash();
    case Mark::Serial:
      return traits.nodes[node].serial.hash();
    case Mark::Stack:
      return traits.stacksOf(node).empty() ? 0 : traits.stacksOf(node)[0].place;
    case Mark::UserLine:
      return placeOf(traits.innermostUserFrame(node));
    case Mark::Line:
      break;
  }
  return placeOf(traits.innermostFrame(node));
}

// Walks from an operand through its plumbing, and stops at the first wanted node or at the value itself.
template <typename Predicate>
NodeId sourceOf(const Dump& dump, NodeId user, uint32_t slot, const Predicate& isWanted) {
  NodeId source = dump.operand(user, slot);
  for (size_t step = 0; step < kLongestPlumbing && source != kNone; ++step) {
    if (isWanted(source) || dump.role(source) != Role::PassThrough) break;
    source = dump.operand(source, 0);
  }
  return source;
}

// Names the first segment that is known to hold a node of the whole and, if known, the node that it has
// become.
struct Holder {
  uint32_t segment = kNone;
  NodeId node = kNone;

  bool admits(uint32_t otherSegment, NodeId otherNode) const {
    return segment == kNone || (segment == otherSegment && (node == kNone || node == otherNode));
  }
};

class Placer {
 public:
  Placer(const Program& whole, std::span<const Program> segments, const Task& task)
      : whole_(whole), task_(task), holders_(whole.dump.nodeCount()) {
    for (NodeId node = 0; node < whole.dump.nodeCount(); ++node) {
      if (const Hash kind = kindOf(whole, node)) byKind_[kind].push_back(node);
    }
    for (const Program& program : segments) {
      Segment& segment = segments_.emplace_back(Segment{program, static_cast<uint32_t>(segments_.size())});
      segment.origins.resize(program.dump.nodeCount());
      for (NodeId node = 0; node < program.dump.nodeCount(); ++node) {
        const auto alike = byKind_.find(kindOf(program, node));
        if (alike == byKind_.end() || alike->second.size() > kMostLookAlikes) continue;
        segment.origins[node] = alike->second;
        segment.placed.push_back(node);
      }
    }
  }

  std::vector<Share> place() && {
    for (Segment& segment : segments_) {
      for (const NodeId node : segment.placed) narrowByConstants(segment, node);
    }
    narrowByMark(Mark::ElementType);
    settle();
    for (Segment& segment : segments_) {
      for (const NodeId node : segment.placed) narrowByInputNames(segment, node);
    }
    settle();
    for (const Mark mark : {Mark::Serial, Mark::Stack, Mark::UserLine, Mark::Line}) {
      narrowByMark(mark);
      settle();
    }
    std::vector<Share> shares;
    shares.reserve(segments_.size());
    for (Segment& segment : segments_) shares.push_back(decide(segment));
    return shares;
  }

 private:
  struct Segment {
    Program program;
    uint32_t number = 0;
    Nodes placed = {};
    std::vector<Nodes> origins = {};  // by node; sorted
    std::vector<bool> settled = {};   // by node: its origins are all in this segment
  };

  // No rule is certain, since the segment may have been optimised. So none takes away the last origin.
  template <typename Predicate>
  bool narrow(Nodes& origins, const Predicate& fits) {
    if (std::ranges::none_of(origins, fits)) return false;
    narrowed_ |= std::erase_if(origins, [&](NodeId origin) { return !fits(origin); }) > 0;
    return true;
  }

  void settle() {
    for (size_t round = 0; round < kMostRounds && std::exchange(narrowed_, false); ++round) {
      task_.checkpoint();
      for (Segment& segment : segments_) {
        for (const NodeId node : segment.placed) narrowByOperands(segment, node);
        for (size_t at = segment.placed.size(); at-- > 0;) narrowByOperands(segment, segment.placed[at]);
        narrowToOneGraph(segment);
        claim(segment);
      }
      for (Segment& segment : segments_) {
        for (const NodeId node : segment.placed) {
          narrow(segment.origins[node],
                 [&](NodeId origin) { return holders_[origin].admits(segment.number, node); });
        }
      }
    }
  }

  // A copy may take on the marks of another copy. Then the segments have more nodes with that mark than the
  // whole does, and the mark is not trusted.
  void narrowByMark(Mark mark) {
    std::unordered_map<Hash, int64_t> balance;
    for (const auto& [kind, nodes] : byKind_) {
      for (const NodeId node : nodes) ++balance[mix(kind, markOf(mark, whole_, node))];
    }
    const auto keyOf = [&](const Program& program, NodeId node) {
      return mix(kindOf(program, node), markOf(mark, program, node));
    };
    for (const Segment& segment : segments_) {
      for (const NodeId node : segment.placed) --balance[keyOf(segment.program, node)];
    }
    for (Segment& segment : segments_) {
      for (const NodeId node : segment.placed) {
        const Hash own = markOf(mark, segment.program, node);
        if (own == 0 || balance[keyOf(segment.program, node)] < 0) continue;
        narrow(segment.origins[node], [&](NodeId origin) { return markOf(mark, whole_, origin) == own; });
      }
    }
  }

  void narrowByConstants(Segment& segment, NodeId node) {
    const auto constants = segment.program.traits.constants(node);
    for (size_t slot = 0; slot < constants.size() && segment.origins[node].size() > 1; ++slot) {
      if (constants[slot].empty()) continue;
      narrow(segment.origins[node], [&](NodeId origin) {
        const auto theirs = whole_.traits.constants(origin);
        return slot < theirs.size() && theirs[slot] == constants[slot];
      });
    }
  }

  // If a node feeds another within the segment, then its origin fed the other's origin.
  void narrowByOperands(Segment& segment, NodeId node) {
    const Dump& dump = segment.program.dump;
    for (const Reference& reference : dump.references(node)) {
      if (reference.use != Use::Operand) continue;
      const NodeId operand = sourceOf(dump, node, reference.slot,
                                      [&](NodeId source) { return !segment.origins[source].empty(); });
      if (operand == kNone || operand == node || segment.origins[operand].empty()) continue;
      Nodes& ofOperand = segment.origins[operand];
      if (ofOperand.size() == 1 && segment.origins[node].size() == 1) continue;
      const auto isOrigin = [&](NodeId source) { return std::ranges::binary_search(ofOperand, source); };
      const auto feeder = [&](NodeId origin) {
        return sourceOf(whole_.dump, origin, reference.slot, isOrigin);
      };
      if (!narrow(segment.origins[node], [&](NodeId origin) { return isOrigin(feeder(origin)); })) continue;
      Nodes feeders;
      for (const NodeId origin : segment.origins[node]) feeders.push_back(feeder(origin));
      std::ranges::sort(feeders);
      narrow(ofOperand, [&](NodeId origin) { return std::ranges::binary_search(feeders, origin); });
    }
  }

  void narrowByInputNames(Segment& segment, NodeId node) {
    const Dump& dump = segment.program.dump;
    const auto none = [](NodeId) { return false; };
    for (const Reference& reference : dump.references(node)) {
      if (reference.use != Use::Operand || segment.origins[node].size() == 1) continue;
      const NodeId input = sourceOf(dump, node, reference.slot, none);
      if (input == kNone || dump.role(input) != Role::Parameter) continue;
      for (const auto name : {&NodeTraits::debugName, &NodeTraits::label}) {
        const Atom own = segment.program.traits.nodes[input].*name;
        const auto readsIt = [&](NodeId origin) {
          const NodeId source = sourceOf(whole_.dump, origin, reference.slot, none);
          return source != kNone && whole_.dump.role(source) == Role::Parameter &&
                 whole_.traits.nodes[source].*name == own;
        };
        if (!own.empty() && narrow(segment.origins[node], readsIt)) break;
      }
    }
  }

  // A segment's possible homes are the graphs that hold an origin of each of its nodes. They come sorted.
  std::vector<GraphId> homesOf(const Segment& segment) const {
    std::vector<GraphId> homes;
    if (segment.program.dump.graphs().size() != 1) return homes;
    for (const NodeId node : segment.placed) {
      std::vector<GraphId> graphs;
      for (const NodeId origin : segment.origins[node]) graphs.push_back(whole_.dump.node(origin).graph);
      std::ranges::sort(graphs);
      graphs.erase(std::unique(graphs.begin(), graphs.end()), graphs.end());
      if (node == segment.placed.front()) homes = graphs;
      std::erase_if(homes, [&](GraphId home) { return !std::ranges::binary_search(graphs, home); });
    }
    return homes;
  }

  void narrowToOneGraph(Segment& segment) {
    const std::vector<GraphId> homes = homesOf(segment);
    for (const NodeId node : segment.placed) {
      narrow(segment.origins[node], [&](NodeId origin) {
        return std::ranges::binary_search(homes, whole_.dump.node(origin).graph);
      });
    }
  }

  // Where n nodes have the same n origins, the segment holds those, whichever is which.
  void claim(Segment& segment) {
    std::map<Nodes, size_t> claimants;
    for (const NodeId node : segment.placed) {
      if (segment.origins[node].size() > 1) ++claimants[segment.origins[node]];
    }
    segment.settled.assign(segment.origins.size(), false);
    for (const NodeId node : segment.placed) {
      const Nodes& origins = segment.origins[node];
      if (origins.size() > 1 && claimants[origins] < origins.size()) continue;
      segment.settled[node] = true;
      for (const NodeId origin : origins) {
        if (holders_[origin].admits(segment.number, node))
          holders_[origin] = {segment.number, origins.size() == 1 ? node : kNone};
      }
    }
  }

  // The entry is cut first and the others by name, each in about the order in which its nodes are printed.
  std::pair<std::string_view, NodeId> cuttingOrderOf(NodeId origin) const {
    const GraphId graph = whole_.dump.node(origin).graph;
    const NodeId header =
        graph == kNone || graph == whole_.dump.entry() ? kNone : whole_.dump.graph(graph).header;
    return {header == kNone ? "" : whole_.dump.name(header).text(), origin};
  }

  Share decide(Segment& segment) {
    claim(segment);
    Share share;
    share.homeIsGuessed = homesOf(segment).size() > 1;
    for (const NodeId node : segment.placed) {
      if (!segment.settled[node]) share.doubts[node] = segment.origins[node];
    }
    for (const auto& [node, all] : share.doubts) {
      Nodes& origins = segment.origins[node];
      narrowByOperands(segment, node);
      narrow(origins, [&](NodeId origin) { return holders_[origin].segment == kNone; });
      origins = {std::ranges::min(origins, {}, [&](NodeId origin) { return cuttingOrderOf(origin); })};
      holders_[origins[0]] = {segment.number, node};
      if (node == share.doubts.begin()->first) narrowToOneGraph(segment);
    }
    if (const std::vector<GraphId> homes = homesOf(segment); homes.size() == 1) share.home = homes[0];
    std::unordered_set<NodeId> held;
    for (const NodeId node : segment.placed) {
      const Nodes& origins = segment.origins[node];
      held.insert(origins.begin(), origins.end());
      if (origins.size() == 1) share.pairs.emplace_back(origins[0], node);
    }
    share.held.assign(held.begin(), held.end());
    std::ranges::sort(share.held);
    return share;
  }

  const Program& whole_;
  const Task& task_;
  std::unordered_map<Hash, Nodes> byKind_;
  std::vector<Segment> segments_;
  std::vector<Holder> holders_;  // by node of the whole
  bool narrowed_ = true;
};

}  // namespace

std::vector<Share> placeSegments(const Program& whole, std::span<const Program> segments, const Task& task) {
  return Placer(whole, segments, task).place();
}

}  // namespace irnav

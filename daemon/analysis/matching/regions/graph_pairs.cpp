#include "analysis/matching/regions/graph_pairs.h"

#include <algorithm>
#include <map>
#include <set>
#include <unordered_map>

namespace irnav::regions {
namespace {

// Equal for graphs whose nodes can be paired by position. It is 0 for a graph without any.
Hash bodyHash(const Program& program, GraphId graph) {
  const Dump& dump = program.dump;
  Hash hash = 0;
  for (const auto nodes : {dump.parameters(graph), dump.body(graph)}) {
    for (const NodeId node : nodes) {
      const NodeTraits& traits = program.traits.nodes[node];
      hash = mix(hash, dump.op(node).hash() + traits.type.hash() * 3 + traits.attributes.hash() * 5 +
                           traits.label.hash() * 7 + traits.region.hash() * 11);
      for (const Atom constant : program.traits.constants(node)) hash += constant.hash();
      for (const Reference& reference : dump.references(node)) {
        if (reference.use == Use::Operand) hash = mix(hash, node - dump.target(reference));
      }
    }
  }
  return hash;
}

std::vector<Hash> sortedJobs(const Program& program, GraphId graph) {
  std::vector<Hash> jobs;
  for (const NodeId node : program.dump.body(graph)) {
    if (isOperation(program.dump.role(node))) jobs.push_back(program.traits.crafts[node].family);
  }
  std::ranges::sort(jobs);
  return jobs;
}

// In percent.
size_t likeness(const std::vector<Hash>& one, const std::vector<Hash>& other) {
  std::vector<Hash> common;
  std::ranges::set_intersection(one, other, std::back_inserter(common));
  return 100 * common.size() / std::max<size_t>({one.size(), other.size(), 1});
}

size_t countCalls(const Dump& dump, GraphId graph) {
  return std::ranges::count(dump.body(graph), Role::Call, [&](NodeId node) { return dump.role(node); });
}

class GraphPairer {
 public:
  GraphPairer(const Program& from, const Program& to, const CommonPart& common)
      : programs_{from, to}, common_(common) {
    for (const size_t side : kBothSides) {
      const Dump& own = dump(side);
      const GraphId root = common.isPartial ? common.roots[side] : 0;
      const NodeId end = common.isPartial && root != kNone ? nodesUnder(own, root).end : own.nodeCount();
      for (GraphId graph = root; graph < own.graphs().size(); ++graph) {
        if (own.graph(graph).header != kNone && own.graph(graph).header >= end) break;
        free_[side].insert(graph);
      }
    }
  }

  PairedGraphs run() && {
    pairRoots();
    pairByPath();
    pairUnique([&](size_t side, GraphId graph) { return nameOf(side, graph); }, Rule::GraphName);
    pairUnique([&](size_t side, GraphId graph) { return bodyHash(programs_[side], graph); },
               Rule::GraphContents);
    pairRenamed();
    settlePairs();
    for (const size_t side : kBothSides) {
      for (const GraphId graph : free_[side]) {
        if (!settleTwin(side, graph)) result_.changed[side].push_back({graph});
      }
      for (const GraphId graph : common_.donors[side]) result_.changed[side].push_back({graph});
      if (!common_.isPartial) result_.changed[side].push_back({kNone, static_cast<uint32_t>(pairs_.size())});
    }
    return std::move(result_);
  }

 private:
  using Pair = std::array<GraphId, 2>;

  const Dump& dump(size_t side) const { return programs_[side].dump; }
  Hash nameOf(size_t side, GraphId graph) const {
    const NodeId header = dump(side).graph(graph).header;
    return header == kNone || dump(side).name(header).empty() ? 0 : nestingKey(dump(side), graph);
  }

  void pair(Pair graphs, Rule rule) {
    pairs_.push_back(graphs);
    for (const size_t side : kBothSides) {
      free_[side].erase(graphs[side]);
      pairOf_[side][graphs[side]] = pairs_.size();
    }
    const NodeId from = dump(kEarlier).graph(graphs[kEarlier]).header;
    const NodeId to = dump(kLater).graph(graphs[kLater]).header;
    if (from != kNone && to != kNone) result_.links.push_back({from, to, Link::Kind::Pair, rule});
  }

  // The outermost graphs stand for each other whatever their names, if each stage has only one.
  void pairRoots() {
    const auto hasOneRoot = [&](size_t side) {
      return !free_[side].empty() &&
             (common_.isPartial || std::ranges::count(dump(side).graphs(), kNone, &Graph::parent) == 1);
    };
    if (hasOneRoot(kEarlier) && hasOneRoot(kLater))
      pair({*free_[kEarlier].begin(), *free_[kLater].begin()}, Rule::EntryGraph);
  }

  // Graphs with one key in two paired graphs are paired in order. Parents come before their members.
  void pairByPath() {
    std::map<std::pair<GraphId, Hash>, std::vector<GraphId>> later;
    std::map<std::pair<GraphId, Hash>, std::vector<GraphId>> earlier;
    for (const GraphId graph : free_[kLater])
      later[{dump(kLater).graph(graph).parent, nestingKey(dump(kLater), graph)}].push_back(graph);
    for (const GraphId graph : free_[kEarlier])
      earlier[{dump(kEarlier).graph(graph).parent, nestingKey(dump(kEarlier), graph)}].push_back(graph);
    for (const auto& [place, graphs] : earlier) {
      const auto& [parent, key] = place;
      const auto outer = pairOf_[kEarlier].find(parent);
      if (parent != kNone && outer == pairOf_[kEarlier].end()) continue;
      const auto found = later.find({parent == kNone ? kNone : pairs_[outer->second - 1][kLater], key});
      if (found == later.end()) continue;
      const std::vector<GraphId>& others = found->second;
      // Where namesakes came or went, only their contents tell which is which.
      for (size_t at = 0; graphs.size() == others.size() && at < graphs.size(); ++at)
        pair({graphs[at], others[at]}, Rule::GraphName);
    }
  }

  template <typename Key>
  void pairUnique(const Key& keyOf, Rule rule) {
    if (free_[kEarlier].empty() || free_[kLater].empty()) return;
    std::map<Hash, std::array<std::vector<GraphId>, 2>> classes;
    for (const size_t side : kBothSides) {
      for (const GraphId graph : free_[side]) classes[keyOf(side, graph)][side].push_back(graph);
    }
    classes.erase(0);
    for (const auto& [key, graphs] : classes) {
      for (size_t at = 0; graphs[kEarlier].size() == graphs[kLater].size() && at < graphs[kEarlier].size();
           ++at)
        pair({graphs[kEarlier][at], graphs[kLater][at]}, rule);
    }
    pairByPath();
  }

  void pairRenamed() {
    constexpr size_t kMostCompared = 4096;
    constexpr size_t kLeastLikeness = 60;
    if (free_[kEarlier].size() * free_[kLater].size() > kMostCompared || free_[kEarlier].empty()) return;
    std::map<GraphId, std::vector<Hash>> later;
    for (const GraphId graph : free_[kLater]) later[graph] = sortedJobs(programs_[kLater], graph);
    std::vector<std::pair<size_t, Pair>> fits;
    for (const GraphId graph : free_[kEarlier]) {
      const std::vector<Hash> jobs = sortedJobs(programs_[kEarlier], graph);
      for (const auto& [other, theirs] : later) {
        if (const size_t fit = likeness(jobs, theirs); fit >= kLeastLikeness)
          fits.push_back({fit, {graph, other}});
      }
    }
    std::ranges::stable_sort(fits, std::greater(), &std::pair<size_t, Pair>::first);
    for (const auto& [fit, graphs] : fits) {
      if (free_[kEarlier].contains(graphs[kEarlier]) && free_[kLater].contains(graphs[kLater]))
        pair(graphs, Rule::GraphContents);
    }
  }

  void linkByPosition(Pair graphs, Link::Kind kind, Rule rule) {
    for (const auto part : {&Dump::parameters, &Dump::body}) {
      const auto from = (dump(kEarlier).*part)(graphs[kEarlier]);
      const auto to = (dump(kLater).*part)(graphs[kLater]);
      for (size_t at = 0; at < std::min(from.size(), to.size()); ++at)
        result_.links.push_back({from[at], to[at], kind, rule});
    }
  }

  void settlePairs() {
    std::vector<std::array<Hash, 2>> hashes;
    std::set<GraphId> inlined;
    for (const auto& [from, to] : pairs_) {
      hashes.push_back({bodyHash(programs_[kEarlier], from), bodyHash(programs_[kLater], to)});
      if (hashes.back()[kEarlier] == hashes.back()[kLater] ||
          countCalls(dump(kEarlier), from) <= countCalls(dump(kLater), to)) {
        continue;
      }
      for (const NodeId node : dump(kEarlier).body(from)) {
        const NodeId callee = dump(kEarlier).role(node) == Role::Call ? dump(kEarlier).callee(node) : kNone;
        if (callee != kNone) inlined.insert(dump(kEarlier).node(callee).graph);
      }
    }
    for (uint32_t at = 0; at < pairs_.size(); ++at) {
      const bool isCallee = inlined.contains(pairs_[at][kEarlier]);
      if (hashes[at][kEarlier] == hashes[at][kLater] && !isCallee) {
        linkByPosition(pairs_[at], Link::Kind::Pair, Rule::UnchangedInOrder);
        unchanged_.emplace(hashes[at][kEarlier], pairs_[at]);
        continue;
      }
      for (const size_t side : kBothSides) result_.changed[side].push_back({pairs_[at][side], at, isCallee});
    }
  }

  // A graph that equals one which stays was merged into it, or cloned from it.
  bool settleTwin(size_t side, GraphId graph) {
    const auto twin = unchanged_.find(bodyHash(programs_[side], graph));
    if (twin == unchanged_.end() || twin->first == 0) return false;
    Pair graphs = twin->second;
    graphs[side] = graph;
    linkByPosition(graphs, side == kEarlier ? Link::Kind::Merge : Link::Kind::Copy, Rule::Duplicate);
    return true;
  }

  std::array<Program, 2> programs_;
  const CommonPart& common_;
  std::array<std::set<GraphId>, 2> free_;
  std::vector<Pair> pairs_;
  std::array<std::unordered_map<GraphId, size_t>, 2> pairOf_;  // counted from 1
  std::unordered_map<Hash, Pair> unchanged_;
  PairedGraphs result_;
};

// The graph inside `whole` that the outermost graph of `part` is, or kNone.
GraphId ownCopyIn(const Program& whole, const Program& part) {
  const auto holdsAll = [](const Dump& dump) {
    return std::ranges::count(dump.graphs(), kNone, &Graph::parent) == 1;
  };
  if (!holdsAll(part.dump) || whole.dump.graphs().empty()) return kNone;
  const Hash key = nestingKey(part.dump, 0);
  if (key == 0 || (holdsAll(whole.dump) && nestingKey(whole.dump, 0) == key)) return kNone;
  // A nameless module is known by its first member.
  const bool isNameless = part.dump.name(part.dump.graph(0).header).empty();
  const Hash firstMember = isNameless && part.dump.graphs().size() > 1 ? nestingKey(part.dump, 1) : 0;
  const std::vector<Hash> jobs = sortedJobs(part, 0);
  std::pair<size_t, GraphId> best = {0, kNone};
  for (GraphId graph = 0; graph < whole.dump.graphs().size(); ++graph) {
    if (nestingKey(whole.dump, graph) != key) continue;
    if (firstMember != 0 &&
        (graph + 1 == whole.dump.graphs().size() || nestingKey(whole.dump, graph + 1) != firstMember)) {
      continue;
    }
    const size_t fit = 1 + likeness(jobs, sortedJobs(whole, graph));
    if (fit > best.first) best = {fit, graph};
  }
  return best.second;
}

}  // namespace

PairedGraphs pairGraphs(const Program& from, const Program& to, const CommonPart& common) {
  return GraphPairer(from, to, common).run();
}

CommonPart guessCommonPart(const Program& from, const Program& to) {
  const auto mayBePart = [](const Dump& dump, const Dump& other) {
    return dump.graphs().size() < other.graphs().size() &&
           std::ranges::count(other.graphs(), kNone, &Graph::parent) == 1;
  };
  if (const GraphId copy = mayBePart(to.dump, from.dump) ? ownCopyIn(from, to) : kNone; copy != kNone)
    return {.isPartial = true, .roots = {copy, 0}};
  if (const GraphId copy = mayBePart(from.dump, to.dump) ? ownCopyIn(to, from) : kNone; copy != kNone)
    return {.isPartial = true, .roots = {0, copy}};
  return {};
}

}  // namespace irnav::regions

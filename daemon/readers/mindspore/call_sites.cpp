#include "readers/mindspore/call_sites.h"

#include <algorithm>
#include <unordered_map>

#include "support/text.h"

namespace irnav::mindspore {
namespace {

constexpr size_t kMissing = std::string_view::npos;

bool isInName(char c) {
  return isLetter(c) || isDigit(c) || c == '_' || static_cast<unsigned char>(c) >= 0x80;
}

// The source from the frame's column on.
std::string_view expressionOf(const Frame& frame) {
  const std::string_view text = frame.text;
  return frame.column == 0 || frame.column > text.size() ? trimLeft(text) : text.substr(frame.column - 1);
}

std::string_view takeName(std::string_view& text) {
  const std::string_view name = text.substr(0, std::ranges::find_if_not(text, isInName) - text.begin());
  text.remove_prefix(name.size());
  return name;
}

// Takes `self.blocks[0].heads["a"]` and gives blocks.0.heads.a. Empty unless every index is a literal.
std::string takeAttributePath(std::string_view& text) {
  if (!consume(text, "self")) return {};
  std::string path;
  while (text.starts_with('.') || text.starts_with('[')) {
    const bool indexed = text[0] == '[';
    text.remove_prefix(1);
    const bool quoted = indexed && (consume(text, "\"") || consume(text, "'"));
    const std::string_view name = takeName(text);
    if (name.empty() || (indexed && !quoted && countDigits(name) != name.size())) return {};
    if (quoted) text.remove_prefix(std::min<size_t>(1, text.size()));
    if (indexed && !consume(text, "]")) return {};
    path.append(path.empty() ? "" : ".").append(name);
  }
  return path;
}

// For `for layer in self.layers:`, with or without enumerate, and the variable `layer`: layers.*
std::string memberOfLoop(std::string_view loop, std::string_view variable) {
  const size_t in = loop.find(" in ");
  if (in == kMissing) return {};
  const std::string_view names = loop.substr(0, in);
  if (names.substr(names.find_last_of(" ,") + 1) != variable) return {};
  std::string_view rest = loop.substr(in + std::string_view(" in ").size());
  const bool counted = consume(rest, "enumerate(");
  const std::string list = takeAttributePath(rest);
  if (list.empty() || !rest.starts_with(counted ? ')' : ':')) return {};
  // A SequentialCell keeps its Cells in this list, and names them by their places in it.
  return list == "cell_list" ? std::string(1, kLoopRound) : list + '.' + kLoopRound;
}

size_t countCalls(std::string_view text, std::string_view function) {
  const std::string call = "." + std::string(function) + "(";
  size_t count = 0;
  for (size_t at = text.find(call); at != kMissing; at = text.find(call, at + 1)) ++count;
  return count;
}

class SiteFinder {
 public:
  SiteFinder(const Program& program, Clues& clues)
      : dump_(program.dump), traits_(program.traits), all_(clues), clues_(clues.nodes) {}

  void run() {
    for (GraphId graph = 0; graph < dump_.graphs().size(); ++graph) {
      const NodeId header = dump_.graph(graph).header;
      if (header == kNone || traits_.stacksOf(header).empty()) continue;
      const uint32_t function = traits_.stacksOf(header)[0].frames[0];
      if (!spansFunction(traits_.frames[function])) continue;
      for (const NodeId node : dump_.body(graph)) readSite(node, traits_.frames[function]);
      // A graph that is generated to differentiate a function bears that function's frame, but none of its
      // lines.
      if (std::ranges::all_of(dump_.body(graph), [&](NodeId node) { return clues_[node].site == kNone; }))
        continue;
      clues_[header].site = function;
      for (const NodeId node : dump_.body(graph)) {
        if (clues_[node].site == kNone) lendSite(node, function);
      }
    }
    for (NodeId node = 0; node < dump_.nodeCount(); ++node) {
      if (dump_.role(node) == Role::Call && clues_[node].site != kNone) readMember(node);
    }
  }

 private:
  const Frame& frameAt(uint32_t site) const { return CluedProgram{{dump_, traits_}, all_}.frameAt(site); }

  void readSite(NodeId node, const Frame& function) {
    const auto stacks = traits_.stacksOf(node);
    if (stacks.empty()) return;
    for (const uint32_t id : stacks[0].frames) {
      const Frame& frame = traits_.frames[id];
      if (frame.line < function.line || frame.line > function.endLine || frame.path != function.path)
        continue;
      if (trimLeft(frame.text).starts_with("for ")) loops_[function.place].push_back(id);
      clues_[node].site = id;
      // What the compiler adds, such as the tuple for *inputs, has the line of the `def`.
      clues_[node].siteIsGuessed =
          function.user && frame.line == function.line && function.endLine > function.line;
      return;
    }
  }

  // A call with keywords has no frames. The tuple of its other arguments has them, unless it calls a method.
  void lendSite(NodeId node, uint32_t function) {
    const GraphId graph = dump_.node(node).graph;
    const auto hasSite = [&](NodeId other) {
      return other != kNone && other != dump_.graph(graph).header && dump_.node(other).graph == graph &&
             clues_[other].site != kNone && !clues_[other].siteIsGuessed;
    };
    const NodeId passed = dump_.role(node) == Role::Call ? dump_.operand(node, 0) : kNone;
    const NodeId callee = dump_.role(node) == Role::Call ? dump_.callee(node) : kNone;
    const std::string_view name = callee == kNone ? "" : traits_.nodes[callee].label.text();
    std::vector<NodeId> neighbours;
    for (const Reference& reference : dump_.references(node)) {
      const NodeId operand = dump_.target(reference);
      if (reference.use != Use::Operand || !hasSite(operand)) continue;
      if (name == "UnpackCall" && operand != passed && packsArguments(operand, node)) {
        clues_[node].site = clues_[operand].site;
        return;
      }
      neighbours.push_back(operand);
    }
    // Only the user's lines are worth a guess.
    if (!traits_.frames[function].user) return;
    for (const ReferenceId use : dump_.uses(node)) {
      const NodeId user = dump_.owner(dump_.references()[use]);
      if (hasSite(user)) neighbours.push_back(user);
    }
    const uint32_t quoting = siteQuoting(neighbours, name, graph);
    clues_[node].siteIsGuessed = quoting == kNone;
    clues_[node].site = quoting != kNone     ? quoting
                        : neighbours.empty() ? function
                                             : clues_[neighbours.back()].site;
  }

  // In f(*pair) the tuple may have been made on an earlier line. One that is made for the call has no name.
  bool packsArguments(NodeId operand, NodeId call) const {
    const bool isMadeHere =
        dump_.role(operand) == Role::MakeTuple || clues_[operand].packing == SourceClues::Packing::Dictionary;
    const Frame& function = frameAt(clues_[dump_.graph(dump_.node(call).graph).header].site);
    return isMadeHere && frameAt(clues_[operand].site).line > function.line &&
           traits_.nodes[operand].label.empty();
  }

  // The only line among the neighbours' that calls the method more often than its own nodes account for.
  // x.mean(…) calls a graph named deprecated_tensor_mean.
  uint32_t siteQuoting(const std::vector<NodeId>& neighbours, std::string_view callee, GraphId graph) const {
    constexpr size_t kMostNeighbours = 16;
    std::string_view method = callee;
    consume(method, "deprecated_");
    consume(method, "tensor_");
    if (method.empty() || neighbours.size() > kMostNeighbours) return kNone;
    uint32_t found = kNone;
    for (const NodeId neighbour : neighbours) {
      const Frame& frame = frameAt(clues_[neighbour].site);
      const size_t quoted = countCalls(frame.text, method);
      if (quoted == 0 || quoted <= callsOnLine(graph, frame.line, callee)) continue;
      if (found != kNone && frameAt(found).line != frame.line) return kNone;
      found = clues_[neighbour].site;
    }
    return found == kNone ? kNone : wholeLine(found);
  }

  size_t callsOnLine(GraphId graph, uint32_t line, std::string_view callee) const {
    return std::ranges::count_if(dump_.body(graph), [&](NodeId node) {
      const bool isThere = clues_[node].site != kNone && !clues_[node].siteIsGuessed &&
                           frameAt(clues_[node].site).line == line;
      return isThere && dump_.role(node) == Role::Call && dump_.callee(node) != kNone &&
             traits_.nodes[dump_.callee(node)].label.text() == callee;
    });
  }

  // The neighbour's columns would underline the wrong expression.
  uint32_t wholeLine(uint32_t id) const {
    Frame frame = frameAt(id);
    frame.endLine = frame.line;
    frame.column = frame.endColumn = 0;
    frame.place = mix(frame.place, 0);
    all_.sites.push_back(std::move(frame));
    return static_cast<uint32_t>(traits_.frames.size() + all_.sites.size() - 1);
  }

  void readMember(NodeId call) {
    if (clues_[call].siteIsGuessed) return;
    const Graph& graph = dump_.graph(dump_.node(call).graph);
    // Under an `if`, a call need not be made in every round.
    const bool inEveryRound = graph.kind == GraphKind::LoopBody || graph.kind == GraphKind::After;
    const auto [known, isNew] = members_.try_emplace(mix(clues_[call].site, inEveryRound ? 1 : 0));
    if (isNew) {
      const Frame& function = frameAt(clues_[graph.header].site);
      known->second = all_.atoms.intern(memberAt(frameAt(clues_[call].site), function, inEveryRound));
    }
    clues_[call].member = known->second;
  }

  std::string memberAt(const Frame& site, const Frame& function, bool inEveryRound) {
    std::string_view text = expressionOf(site);
    if (text.starts_with("self.")) {
      const std::string path = takeAttributePath(text);
      return text.starts_with('(') ? path : std::string();
    }
    const std::string_view variable = takeName(text);
    if (!inEveryRound || !text.starts_with('(')) return {};
    const Frame* nearest = nullptr;
    std::string member;
    for (const uint32_t id : loops_[function.place]) {
      const Frame& loop = traits_.frames[id];
      if (loop.line > site.line || loop.endLine < site.line || (nearest && nearest->line >= loop.line))
        continue;
      if (std::string found = memberOfLoop(trim(loop.text), variable); !found.empty()) {
        nearest = &loop;
        member = std::move(found);
      }
    }
    return member;
  }

  const Dump& dump_;
  const Traits& traits_;
  Clues& all_;
  std::vector<SourceClues>& clues_;
  std::unordered_map<Hash, std::vector<uint32_t>> loops_;  // the `for` statements of each function
  std::unordered_map<Hash, Atom> members_;
};

}  // namespace

bool spansFunction(const Frame& frame) {
  const std::string_view text = trimLeft(frame.text);
  const bool opens = text.starts_with("def ") || text.starts_with('@');
  // A notebook quotes no text. There only a function's frame stands above a graph and spans lines.
  return ((opens || text.empty()) && frame.endLine > frame.line) || (opens && frame.column > 0) ||
         (frame.column > 0 && expressionOf(frame).starts_with("lambda"));
}

void findCallSites(const Program& program, Clues& clues) { SiteFinder(program, clues).run(); }

}  // namespace irnav::mindspore

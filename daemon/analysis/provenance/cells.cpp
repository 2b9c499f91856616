#include "analysis/provenance/cells.h"

#include <algorithm>
#include <map>
#include <set>

namespace irnav {
namespace {

constexpr size_t kDeepestCell = 256;

// One call of a Cell. Callers come first.
struct CellCall {
  uint32_t caller = kNone;
  std::string_view scope = {};           // as a path
  std::optional<std::string> step = {};  // its path from the calling Cell
  NodeId loop = kNone;                   // the line of the call, where `step` only counts a loop's rounds
  bool isUsers = false;
  bool isReused = false;  // it or a caller
  std::set<std::string_view> namedByWeights = {};
  bool holdsTop = false;  // the weights name a Cell further in as the top one
  uint32_t top = kNone;
  std::optional<std::string> path = {};
  std::string scopeText = {};  // as printed, or made like it where that is missing or another Cell's
  bool hasPrintedScope = true;
};

class CellNamer {
 public:
  CellNamer(const CluedProgram& program, const Execution& execution)
      : dump_(program.dump), traits_(program.traits), clues_(program.clues.nodes), execution_(execution) {}

  std::vector<CellNames> run(OriginTable& table) {
    for (ActivationId id = 0; id < execution_.activations.size(); ++id) place(id);
    readWeights();
    for (uint32_t id = 0; id < calls_.size(); ++id) name(id);
    std::vector<CellNames> cells;
    cells.reserve(callOf_.size());
    for (const uint32_t call : callOf_) {
      CellNames& names = cells.emplace_back();
      if (call == kNone) continue;
      if (const auto& path = calls_[call].path) names.path = table.intern(*path);
      if (!calls_[call].scopeText.empty()) names.scope = table.intern(calls_[call].scopeText);
    }
    return cells;
  }

 private:
  void place(ActivationId id) {
    const Execution::Activation& activation = execution_.activations[id];
    const uint32_t caller = activation.caller == kNone ? kNone : callOf_[activation.caller];
    const NodeId header = dump_.graph(activation.graph).header;
    callOf_.push_back(caller);
    if (header == kNone || !activation.isReached) return;
    const SourceClues& graph = clues_[header];
    if (!graph.isCell || graph.site == kNone) return;
    CellCall call{.caller = caller,
                  .scope = scopeOf(activation.graph),
                  .isUsers = traits_.frames[graph.site].user,
                  .isReused = graph.isReused || (caller != kNone && calls_[caller].isReused)};
    if (caller != kNone) {
      // A Cell that calls the code of its base class is still itself.
      if (!call.scope.empty() && call.scope == calls_[caller].scope && !graph.isReused) return;
      readCall(id, call);
      if (!graph.isReused && !call.scope.empty()) readScope(call);
    }
    nameScope(activation.graph, call);
    callOf_.back() = static_cast<uint32_t>(calls_.size());
    calls_.push_back(std::move(call));
  }

  void nameScope(GraphId graph, CellCall& call) const {
    const NodeId result = dump_.graph(graph).result;
    if (result != kNone) call.scopeText = traits_.nodes[result].scope.text();
    if (call.caller == kNone) return;
    const CellCall& caller = calls_[call.caller];
    call.hasPrintedScope =
        !call.scope.empty() &&
        (!call.isReused || (caller.hasPrintedScope && pathAfter(call.scope, caller.scope) == call.step));
    if (!call.hasPrintedScope)
      call.scopeText = call.step ? caller.scopeText + '/' + *call.step : caller.scopeText;
  }

  std::string_view scopeOf(GraphId graph) const {
    const NodeId result = dump_.graph(graph).result;
    return result == kNone ? "" : clues_[result].path.text();
  }

  // A scope may date from an earlier compilation, in which the caller lay inside wrappers. Then it has more
  // in front than the line says.
  void readScope(CellCall& call) const {
    const std::optional<std::string_view> step = pathAfter(call.scope, calls_[call.caller].scope);
    if (call.step && pathBefore(step.value_or(call.scope), *call.step)) return;
    call.step = step;
    call.loop = kNone;
  }

  // Takes the step from the line that made the call, past any graphs that the compiler put between.
  void readCall(ActivationId id, CellCall& call) {
    const Execution::Activation* activation = &execution_.activations[id];
    while (activation->call != kNone && clues_[activation->call].site == kNone)
      activation = &execution_.activations[activation->caller];
    if (activation->call == kNone) return;
    const SourceClues& site = clues_[activation->call];
    std::string member(site.member.text());
    if (member.empty()) return;
    if (member.ends_with(kLoopRound)) {
      member.pop_back();
      member += std::to_string(rounds_[{activation->caller, site.site}]++);
      call.loop = site.site;
    }
    call.step = std::move(member);
  }

  // A weight's name is the path of its Cell. Without the known steps, it is that of a Cell further out.
  void readWeights() {
    std::set<std::pair<uint32_t, NodeId>> seen;
    for (StepId step = 0; step < execution_.steps.size(); ++step) {
      const uint32_t call = callOf_[execution_.steps[step].activation];
      if (call == kNone || calls_[call].isReused) continue;
      for (const Execution::Input& input : execution_.inputsOf(step)) {
        const NodeId node = execution_.steps[input.step].node;
        const std::string_view holder = holderOf(traits_.nodes[node].label.text());
        if (traits_.nodes[node].weight && !holder.empty() && seen.emplace(call, node).second)
          climb(call, holder);
      }
    }
  }

  void climb(uint32_t id, std::string_view path) {
    for (size_t depth = 0; depth < kDeepestCell; ++depth) {
      CellCall& call = calls_[id];
      const auto above = call.step && !path.empty() ? pathBefore(path, *call.step) : std::nullopt;
      if (!above) {
        // Such a list has names for its Cells, so its rounds are no paths.
        if (call.loop != kNone && !path.empty()) namedLists_.emplace(call.caller, call.loop);
        if (path.empty() || !call.step || call.loop != kNone) call.namedByWeights.insert(path);
        break;
      }
      path = *above;
      id = call.caller;
    }
    if (!path.empty()) return;
    for (id = calls_[id].caller; id != kNone && !calls_[id].holdsTop; id = calls_[id].caller)
      calls_[id].holdsTop = true;
  }

  void name(uint32_t id) {
    CellCall& call = calls_[id];
    const CellCall* caller = call.caller == kNone ? nullptr : &calls_[call.caller];
    const bool isNamed = call.namedByWeights.size() == 1;
    if (caller == nullptr || caller->top == kNone) {
      if (!call.namedByWeights.contains("") && (!call.isUsers || call.holdsTop || isBesideTop(call))) return;
      call.top = id;
      call.path = isNamed && call.scope.empty() ? *call.namedByWeights.begin() : "";
      return;
    }
    call.top = caller->top;
    const bool hasStep = call.step && !namedLists_.contains({call.caller, call.loop});
    if (hasStep && caller->path) {
      call.path = caller->path->empty() ? *call.step : *caller->path + '.' + *call.step;
    } else if (!call.scope.empty() && !call.isReused) {
      // A Cell that two others share lies under only one of them.
      if (const auto path = pathAfter(call.scope, calls_[call.top].scope)) call.path = *path;
    } else if (isNamed) {
      call.path = *call.namedByWeights.begin();
    }
  }

  // Such as a loss of the user's own, in a wrapper around the network.
  bool isBesideTop(const CellCall& call) const {
    return call.caller != kNone && calls_[call.caller].holdsTop;
  }

  const Dump& dump_;
  const Traits& traits_;
  const std::vector<SourceClues>& clues_;
  const Execution& execution_;
  std::vector<CellCall> calls_;
  std::vector<uint32_t> callOf_;  // by activation
  std::map<std::pair<ActivationId, uint32_t>, size_t> rounds_;
  std::set<std::pair<uint32_t, uint32_t>> namedLists_;
};

}  // namespace

std::vector<CellNames> cellsOf(const CluedProgram& program, const Execution& execution, OriginTable& table) {
  return CellNamer(program, execution).run(table);
}

std::optional<std::string_view> pathBefore(std::string_view path, std::string_view end) {
  if (path == end) return std::string_view();
  if (end.empty() || !path.ends_with(end) || path[path.size() - end.size() - 1] != '.') return std::nullopt;
  return path.substr(0, path.size() - end.size() - 1);
}

std::optional<std::string_view> pathAfter(std::string_view path, std::string_view start) {
  if (start.empty()) return path;
  if (path == start) return std::string_view();
  if (!path.starts_with(start) || path[start.size()] != '.') return std::nullopt;
  return path.substr(start.size() + 1);
}

std::string_view holderOf(std::string_view weight) {
  const size_t dot = weight.rfind('.');
  return weight.substr(0, dot == std::string_view::npos ? 0 : dot);
}

}  // namespace irnav

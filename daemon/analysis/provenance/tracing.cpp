#include "analysis/provenance/tracing.h"

#include <algorithm>
#include <array>

#include "analysis/provenance/alignment.h"
#include "analysis/provenance/cells.h"
#include "analysis/provenance/completion.h"
#include "analysis/provenance/gradient_owners.h"

namespace irnav {
namespace {

StackId withSite(const CluedProgram& program, NodeId node, StackId caller, OriginTable& table) {
  const SourceClues& clues = program.clues.nodes[node];
  if (clues.site == kNone) return caller;
  const Frame& site = program.frameAt(clues.site);
  const NodeId header = program.dump.graph(program.dump.node(node).graph).header;
  const Frame* function = &program.frameAt(program.clues.nodes[header].site);
  if (site.shared == clues.siteIsGuessed) return table.push(caller, site, function);
  // The dump's warning is about the frames further out, which are not used here.
  Frame frame = site;
  frame.shared = clues.siteIsGuessed;
  return table.push(caller, frame, function);
}

// Nothing where the callers are unknown and the node is in a library, since its user's line is unknown then.
std::optional<CallOrigin> originOf(const CluedProgram& early, const WrittenProgram& written, NodeId node,
                                   ActivationId activation, OriginTable& table) {
  CallOrigin origin = written.activations[activation];
  origin.stack = withSite(early, node, origin.stack, table);
  const Frame* source = table.source(origin.stack);
  if (source == nullptr || (!source->user && !written.execution.activations[activation].isReached))
    return std::nullopt;
  return origin;
}

// The Cell's scope, with what passes have put around the printed one: a word in front, as for a gradient or a
// recomputed copy, and the gradient's rule at the end.
PathId trueScope(const CluedProgram& stage, NodeId node, PathId cell, OriginTable& table) {
  const std::string_view printed = stage.traits.nodes[node].scope.text();
  if (cell == kNone || printed.empty()) return kNone;
  std::string_view own = table.path(cell);
  own.remove_prefix(own.substr(0, own.find('/')).rfind('_') + 1);
  const size_t root = printed.find(own.substr(0, own.find('/')));
  std::string scope(printed.substr(0, root == std::string_view::npos ? 0 : root));
  scope += own;
  if (!stage.clues.nodes[node].gradientOf.empty())
    scope.append("/").append(printed.substr(printed.rfind('/') + 1));
  return table.intern(scope);
}

// Each node of a graph has one origin for each time that the graph runs.
void attributeVisits(const CluedProgram& early, const WrittenProgram& written, Provenance& provenance) {
  for (const Execution::Visit& visit : written.execution.visits) {
    for (const NodeId node : early.dump.body(visit.graph)) {
      Attribution& attribution = provenance.nodes[node];
      const auto origin = originOf(early, written, node, visit.activation, provenance.table);
      if (!origin) continue;
      attribution.basis = Basis::Traced;
      if (!attribution.isKnown())
        attribution.scope = trueScope(early, node, written.scopes[visit.activation], provenance.table);
      if (attribution.origins.size() < kMostOrigins) attribution.origins.push_back(*origin);
    }
  }
  for (Attribution& attribution : provenance.nodes) {
    provenance.table.dropRepeats(attribution.origins);
    attribution.doubtful = !provenance.table.agreeOnLine(attribution.origins);
  }
}

void attributeSteps(const Unfolded& early, const WrittenProgram& written, const Unfolded& later,
                    const std::vector<Counterparts>& counterparts, Provenance& provenance) {
  for (StepId step = 0; step < counterparts.size(); ++step) {
    if (later.role(step) == Role::Parameter) continue;
    Attribution& attribution = provenance.nodes[later.node(step)];
    std::vector<CallOrigin> origins;
    for (const StepId own : counterparts[step].steps) {
      const auto origin = originOf(early.program, written, early.node(own),
                                   written.execution.steps[own].activation, provenance.table);
      if (origin) origins.push_back(*origin);
    }
    if (origins.empty()) continue;
    const ActivationId first = written.execution.steps[counterparts[step].steps[0]].activation;
    if (!attribution.isKnown())
      attribution.scope = trueScope(later.program, later.node(step), written.scopes[first], provenance.table);
    // A node of a graph that is still called from several places has no one line.
    const bool differsFromOtherCall = attribution.isKnown() && !provenance.table.agreeOnLine(std::array{
                                                                   attribution.origins[0], origins[0]});
    attribution.doubtful = attribution.doubtful || differsFromOtherCall ||
                           (!counterparts[step].standsForAll && !provenance.table.agreeOnLine(origins));
    attribution.basis = later.traits(step).gradientOf.empty() ? Basis::Traced : Basis::Forward;
    if (attribution.origins.size() < kMostOrigins)
      attribution.origins.insert(attribution.origins.end(), origins.begin(), origins.end());
  }
  for (Attribution& attribution : provenance.nodes) provenance.table.dropRepeats(attribution.origins);
}

Attribution carried(const Provenance& earlier, const Matching& matching, const CluedProgram& stage,
                    NodeId node) {
  std::vector<Link> links = matching.links(node, Direction::Backward);
  std::erase_if(links, [&](const Link& link) { return !earlier.nodes[link.from].isKnown(); });
  if (links.empty()) return {};
  const bool isSure = std::ranges::any_of(links, &Link::sure);
  std::erase_if(links, [&](const Link& link) { return isSure && !link.sure; });
  Attribution attribution = earlier.nodes[links[0].from];
  if (attribution.served != kNone)
    attribution.served = matching.partner(attribution.served, Direction::Forward);
  for (const Link& link : std::span(links).subspan(1)) {
    const std::vector<CallOrigin>& more = earlier.nodes[link.from].origins;
    if (attribution.origins.size() < kMostOrigins)
      attribution.origins.insert(attribution.origins.end(), more.begin(), more.end());
  }
  earlier.table.dropRepeats(attribution.origins);
  if (isSure) return attribution;
  // A likely link is good enough where the other candidates, or the node's own frames, say the same.
  const Frame* source = earlier.table.source(attribution.origins[0].stack);
  const Frame* printed = stage.traits.innermostUserFrame(node);
  const bool isConfirmed =
      links.size() > 1 || (printed != nullptr && source != nullptr && printed->place == source->place);
  if (isConfirmed && earlier.table.agreeOnLine(attribution.origins)) return attribution;
  attribution.doubtful = true;
  for (CallOrigin& origin : attribution.origins) origin.cell = kNone;
  return attribution;
}

}  // namespace

size_t WrittenProgram::memoryBytes() const {
  return table.memoryBytes() + activations.size() * (sizeof(CallOrigin) + sizeof(Execution::Activation)) +
         execution.visits.size() * sizeof(Execution::Visit) +
         execution.steps.size() * (sizeof(Execution::Step) + sizeof(Steps)) +
         execution.inputs.size() * (sizeof(Execution::Input) + sizeof(StepId));
}

Provenance printedProvenance(const CluedProgram& stage, const Task& task) {
  Provenance provenance{.table = {}, .nodes = std::vector<Attribution>(stage.dump.nodeCount())};
  completeProvenance(stage, provenance, task);
  return provenance;
}

WrittenProgram unfoldCalls(const CluedProgram& early, const Task& task) {
  const auto hasSite = [](const SourceClues& clues) { return clues.site != kNone; };
  if (early.dump.entry() == kNone || std::ranges::none_of(early.clues.nodes, hasSite)) return {};
  WrittenProgram written{.execution = execute(early, task)};
  if (!written.execution.isComplete) return {};
  const std::vector<CellNames> cells = cellsOf(early, written.execution, written.table);
  for (const Execution::Activation& activation : written.execution.activations) {
    const StackId stack =
        activation.caller == kNone
            ? kNone
            : withSite(early, activation.call, written.activations[activation.caller].stack, written.table);
    const CellNames& cell = cells[written.activations.size()];
    written.activations.push_back({stack, cell.path});
    written.scopes.push_back(cell.scope);
  }
  return written;
}

Provenance traceProvenance(const CluedProgram& early, const WrittenProgram& written,
                           const CluedProgram& stage, const Task& task) {
  Provenance provenance{written.table, std::vector<Attribution>(stage.dump.nodeCount())};
  if (&early.dump == &stage.dump) {
    attributeVisits(early, written, provenance);
    completeProvenance(stage, provenance, task, &written.execution);
    return provenance;
  }
  const Execution execution = execute(stage, task);
  if (execution.isComplete) {
    const Unfolded before{early, written.execution};
    const Unfolded after{stage, execution};
    std::vector<Counterparts> counterparts = alignSteps(before, after, task);
    findGradientOwners(before, after, counterparts, task);
    attributeSteps(before, written, after, counterparts, provenance);
  }
  completeProvenance(stage, provenance, task, &execution);
  return provenance;
}

Provenance carryProvenance(const Provenance& earlier, const Matching& matching, const CluedProgram& stage,
                           const Task& task) {
  Provenance provenance{earlier.table, std::vector<Attribution>(stage.dump.nodeCount())};
  for (NodeId node = 0; node < stage.dump.nodeCount(); ++node) {
    const NodeId callee = stage.dump.role(node) == Role::Call ? stage.dump.callee(node) : kNone;
    const bool isFused = callee != kNone && stage.clues.nodes[callee].isKernel;
    if (!isFused) provenance.nodes[node] = carried(earlier, matching, stage, node);
  }
  completeProvenance(stage, provenance, task);
  return provenance;
}

}  // namespace irnav

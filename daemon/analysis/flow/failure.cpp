#include "analysis/flow/failure.h"

#include <algorithm>
#include <unordered_map>

#include "analysis/flow/operands.h"
#include "support/text.h"

namespace irnav {
namespace {

constexpr size_t kLongestCycle = 64;
constexpr size_t kFewestTurns = 3;

Hash likenessOf(const Program& program, NodeId node) {
  const Frame* frame = program.traits.innermostFrame(node);
  const GraphId graph = program.dump.node(node).graph;
  const NodeId header = graph == kNone ? kNone : program.dump.graph(graph).header;
  return mix(program.dump.op(node).hash(), hashOf(lookedUpCallee(program, node)),
             frame == nullptr ? 0 : frame->place,
             header == kNone ? 0 : program.traits.nodes[header].label.hash(), program.dump.name(node).hash());
}

bool isInLibraryGraph(const Program& program, NodeId node) {
  const GraphId graph = program.dump.node(node).graph;
  const NodeId header = graph == kNone ? kNone : program.dump.graph(graph).header;
  const Frame* frame = header == kNone ? nullptr : program.traits.innermostFrame(header);
  return frame != nullptr && !frame->user;
}

// Columns show that a lent frame only names the callee. A whole line may be a call of its own.
NearestFrame standInFor(const Frame* frame, const Frame* call) {
  if (frame->place == call->place || frame->column > 0) return {call};
  return {frame, call};
}

NearestFrame nearestUserFrame(const Program& program, const Failure& failure) {
  const std::vector<uint32_t> userSteps = userStepsOf(program, failure.stack);
  const auto frameAt = [&](size_t at) { return program.traits.innermostUserFrame(failure.stack[at].node); };
  std::unordered_map<Hash, NearestFrame> standIns;  // by the place of each user frame on the stack
  NearestFrame innermost;
  for (size_t at = 0; at < userSteps.size(); ++at) {
    if (userSteps[at] == kNone) continue;
    standIns[frameAt(at)->place] = innermost = standInFor(frameAt(at), frameAt(userSteps[at]));
  }
  const auto traced = std::ranges::find_if(failure.traceback, &Frame::user);
  if (traced == failure.traceback.end()) return innermost;
  // The text may go deeper than the graphs: into a function that could not be parsed, or that was cut off.
  const auto known = standIns.find(traced->place);
  if (known == standIns.end() && traced == failure.traceback.begin()) return {&*traced};
  if (!userSteps.empty() && userSteps.back() != kNone) return innermost;
  return known == standIns.end() ? NearestFrame{&*traced} : known->second;
}

uint32_t enclosingOperator(const Program& program, std::span<const Failure::Step> stack) {
  for (size_t at = stack.size(); at-- > 0;) {
    const NodeId node = stack[at].node;
    const Role role = program.dump.role(node);
    const bool isOperator = role == Role::Compute || role == Role::TupleItem || role == Role::Conversion;
    const NodeId first = program.dump.operand(node, 0);
    const bool takesData = first != kNone && !program.traits.nodes[first].shape.empty();
    if (isOperator && takesData && at + 1 < stack.size()) return static_cast<uint32_t>(at);
    const Frame* frame = program.traits.innermostFrame(node);
    if (frame != nullptr && frame->user) break;
  }
  return kNone;
}

}  // namespace

std::vector<uint32_t> userStepsOf(const Program& program, std::span<const Failure::Step> stack) {
  std::vector<uint32_t> steps(stack.size(), kNone);
  uint32_t lastOwn = kNone;
  for (uint32_t at = 0; at < stack.size(); ++at) {
    const NodeId node = stack[at].node;
    const Frame* frame = program.traits.innermostUserFrame(node);
    if (frame == nullptr) continue;
    const bool lent =
        lastOwn != kNone && frame == program.traits.innermostFrame(node) && isInLibraryGraph(program, node);
    if (!lent) lastOwn = at;
    steps[at] = lastOwn;
  }
  return steps;
}

NearestFrame nearestFrame(const Program& program, const Failure& failure) {
  if (const NearestFrame user = nearestUserFrame(program, failure); user.frame != nullptr) return user;
  for (size_t step = failure.stack.size(); step-- > 0;) {
    if (const Frame* frame = program.traits.innermostFrame(failure.stack[step].node)) return {frame};
    if (!failure.traceback.empty()) break;
  }
  return {failure.traceback.empty() ? nullptr : &failure.traceback.front()};
}

bool isSameFailure(const Program& program, const Failure& logged) {
  const Failure dumped = program.dump.failure().value_or(Failure());
  const std::string_view opening = std::string_view(dumped.message).substr(0, dumped.message.find('\n'));
  if (!opening.empty() && !contains(logged.message, opening)) return false;
  const auto user = std::ranges::find_if(logged.traceback, &Frame::user);
  if (user == logged.traceback.end()) return !opening.empty();
  const auto isThere = [&](const Frame& frame) {
    return frame.line == user->line && frame.path == user->path;
  };
  return std::ranges::any_of(dumped.traceback.empty() ? program.traits.frames : dumped.traceback, isThere);
}

std::vector<Repeat> repeatsIn(const Program& program, std::span<const Failure::Step> stack) {
  std::vector<Hash> likeness;
  likeness.reserve(stack.size());
  for (const Failure::Step& step : stack) likeness.push_back(likenessOf(program, step.node));
  if (!likeness.empty()) likeness.pop_back();  // the failing step always stands by itself

  std::vector<Repeat> repeats;
  for (size_t first = 0; first < likeness.size();) {
    Repeat best;
    for (size_t length = 1; length <= kLongestCycle; ++length) {
      size_t end = first + length;
      while (end < likeness.size() && likeness[end] == likeness[end - length]) ++end;
      const size_t times = (end - first) / length;
      if (times >= kFewestTurns && times * length > best.times * best.length) best = {first, length, times};
    }
    if (best.times > 0) repeats.push_back(best);
    first += std::max<size_t>(best.times * best.length, 1);
  }
  return repeats;
}

std::optional<Enclosure> enclosureOf(const Program& program, std::span<const Failure::Step> stack,
                                     bool showsTensor) {
  if (const uint32_t step = enclosingOperator(program, stack); step != kNone) return Enclosure{step, true};
  if (showsTensor) return std::nullopt;
  const std::vector<uint32_t> userSteps = userStepsOf(program, stack);
  const auto last =
      std::find_if(userSteps.rbegin(), userSteps.rend(), [](uint32_t step) { return step != kNone; });
  if (last == userSteps.rend() || *last + size_t{1} == stack.size()) return std::nullopt;
  return Enclosure{*last};
}

}  // namespace irnav

#include "analysis/flow/trace.h"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "analysis/flow/stepper.h"

namespace irnav {
namespace {

class Walk {
 public:
  Walk(const Program& program, const CallGraph& calls, const TraceOptions& options, const Task& task)
      : options_(options), task_(task), stepper_(program, calls, options.down, options.all) {}

  Trace run(std::span<const NodeId> starts) && {
    for (const NodeId node : starts) {
      const WalkState start = stepper_.startAt(node);
      if (seen_.insert(start.key()).second) list(start, kNone);
    }
    for (uint32_t step = 0; step < trace_.size(); ++step) {
      if (trace_[step].depth == 0 || !options_.endsAt || !options_.endsAt(trace_[step].node)) expand(step);
    }
    return std::move(trace_);
  }

 private:
  void list(const WalkState& position, uint32_t parent) {
    const auto step = static_cast<uint32_t>(trace_.size());
    listed_.emplace(position.node, step);
    positions_.push_back(position);
    trace_.push_back({position.node, parent == kNone ? 0 : trace_[parent].depth + 1, parent, position.via,
                      position.assumed});
    if (parent != kNone) trace_[parent].next.push_back(step);
  }

  // Goes through everything hidden or listed already, up to the next nodes that are new.
  void expand(uint32_t step) {
    std::vector<WalkState> pending;
    push(positions_[step], pending);
    while (!pending.empty()) {
      if (++turns_ % 4096 == 0) task_.checkpoint();
      const WalkState position = pending.back();
      pending.pop_back();
      const auto known = listed_.find(position.node);
      const bool isNew = known == listed_.end() && stepper_.shows(position);
      if (turns_ > options_.visits ||
          (isNew && (trace_[step].depth >= options_.depth || trace_.size() >= options_.steps))) {
        trace_[step].cut = true;
        return;
      }
      if (known != listed_.end()) link(step, known->second);
      if (!seen_.insert(position.key()).second) {
        if (const auto end = behind_.find(position.key()); end != behind_.end()) link(step, end->second);
      } else if (isNew) {
        list(position, step);
        rememberPlumbing(position, trace_[step].next.back());
      } else if (known == listed_.end() || !options_.endsAt || !options_.endsAt(position.node)) {
        push(position, pending);
      }
    }
  }

  void link(uint32_t from, uint32_t to) {
    if (from != to && trace_[to].parent != from && linked_.insert(uint64_t{from} << 32 | to).second) {
      trace_[from].next.push_back(to);
    }
  }

  // So that the second user of a Load also leads to the weight.
  void rememberPlumbing(const WalkState& position, uint32_t step) {
    if (position.firstHidden != 0) behind_.emplace(position.firstHidden, step);
  }

  void push(const WalkState& from, std::vector<WalkState>& pending) {
    const size_t first = pending.size();
    stepper_.step(from, pending);
    if (!listed_.contains(from.node)) {
      for (size_t at = first; at < pending.size(); ++at) {
        WalkState& next = pending[at];
        if (next.via == kNone) next.via = from.via;
        next.assumed = next.assumed || from.assumed;
        next.firstHidden = from.firstHidden != 0 ? from.firstHidden : from.key();
      }
    }
    std::reverse(pending.begin() + static_cast<ptrdiff_t>(first), pending.end());
  }

  const TraceOptions& options_;
  const Task& task_;
  Stepper stepper_;
  Trace trace_;
  std::vector<WalkState> positions_;
  std::unordered_map<NodeId, uint32_t> listed_;
  std::unordered_map<Hash, uint32_t> behind_;
  std::unordered_set<Hash> seen_;
  std::unordered_set<uint64_t> linked_;
  size_t turns_ = 0;
};

}  // namespace

Trace trace(const Program& program, const CallGraph& calls, std::span<const NodeId> starts,
            const TraceOptions& options, const Task& task) {
  return Walk(program, calls, options, task).run(starts);
}

std::vector<uint32_t> originsIn(const Trace& trace, const std::function<bool(NodeId)>& has) {
  std::vector<std::vector<uint32_t>> nearer(trace.size());
  std::vector<uint32_t> holders;
  for (uint32_t step = 0; step < trace.size(); ++step) {
    for (const uint32_t next : trace[step].next) nearer[next].push_back(step);
    if (has(trace[step].node)) holders.push_back(step);
  }
  std::vector<bool> inherits(trace.size());
  for (std::vector<uint32_t> pending = holders; !pending.empty();) {
    const uint32_t step = pending.back();
    pending.pop_back();
    for (const uint32_t heir : nearer[step]) {
      if (!inherits[heir]) pending.push_back(heir);
      inherits[heir] = true;
    }
  }
  std::vector<uint32_t> origins = holders;
  std::erase_if(origins, [&](uint32_t step) { return inherits[step]; });
  if (origins.empty() && !holders.empty()) origins = {holders.back()};  // all of them are in a loop
  std::ranges::stable_sort(origins, [&](uint32_t a, uint32_t b) { return trace[a].depth > trace[b].depth; });
  return origins;
}

}  // namespace irnav

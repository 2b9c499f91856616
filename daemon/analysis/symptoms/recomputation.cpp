#include "analysis/symptoms/recomputation.h"

#include <algorithm>

#include "analysis/symptoms/lifetimes.h"

namespace irnav {
namespace {

using PlannedTensor = MemoryPlan::Tensor;

template <typename Predicate>
uint32_t lastReader(const PlannedTensor& tensor, uint32_t otherwise, const Predicate& counts) {
  const auto last = std::find_if(tensor.readers.rbegin(), tensor.readers.rend(), counts);
  return last == tensor.readers.rend() ? otherwise : *last;
}

}  // namespace

int64_t peakIfRecomputed(const MemoryPlan& plan, std::span<const Phase> phases,
                         const std::vector<bool>& chosen) {
  const auto isForward = [&](uint32_t kernel) { return phases[kernel] == Phase::Forward; };
  const auto isBackward = [&](uint32_t kernel) { return phases[kernel] == Phase::Backward; };
  // What the rest of the forward pass reads is the Cell's result, and is not dropped.
  const auto isInner = [&](const PlannedTensor& tensor) {
    return chosen[tensor.maker] && !tensor.workspace &&
           std::ranges::all_of(tensor.readers,
                               [&](uint32_t each) { return chosen[each] || isBackward(each); });
  };
  std::vector<const PlannedTensor*> inner;
  uint32_t redo = kNone;
  for (const PlannedTensor& tensor : plan.tensors) {
    if (!isInner(tensor)) continue;
    inner.push_back(&tensor);
    if (const auto first = std::ranges::find_if(tensor.readers, isBackward); first != tensor.readers.end())
      redo = std::min(redo, *first);
  }
  if (redo == kNone) return peakOf(plan);

  std::vector<bool> repeats(plan.kernels.size());
  const auto isRepeated = [&](uint32_t kernel) { return repeats[kernel]; };
  std::ranges::sort(inner, std::greater(), &PlannedTensor::maker);
  for (const PlannedTensor* tensor : inner) {
    if (std::ranges::any_of(tensor->readers, isBackward) || std::ranges::any_of(tensor->readers, isRepeated))
      repeats[tensor->maker] = true;
  }
  std::vector<uint32_t> copyAt(plan.kernels.size());
  uint32_t copies = 0;
  for (uint32_t kernel = 0; kernel < repeats.size(); ++kernel) {
    if (repeats[kernel]) copyAt[kernel] = redo + copies++;
  }
  const auto moved = [&](uint32_t kernel) { return kernel < redo ? kernel : kernel + copies; };

  MemoryPlan changed;
  changed.kernels.resize(plan.kernels.size() + copies);
  for (const PlannedTensor& tensor : plan.tensors) {
    const uint32_t reader = lastReader(tensor, kNone, isRepeated);
    const uint32_t neededUntil = std::max(moved(tensor.last), reader == kNone ? 0 : copyAt[reader]);
    if (!isInner(tensor) || !repeats[tensor.maker]) {
      changed.tensors.push_back({tensor.bytes, 0, moved(tensor.first), neededUntil});
      continue;
    }
    const uint32_t remade = copyAt[tensor.maker];
    const uint32_t dropped = std::max(lastReader(tensor, tensor.maker, isForward), tensor.first);
    changed.tensors.push_back({tensor.bytes, 0, moved(tensor.first), moved(dropped)});
    changed.tensors.push_back({tensor.bytes, 0, remade, std::max(remade, neededUntil)});
  }
  return peakOf(changed);
}

int64_t peakWithoutCopies(const MemoryPlan& plan, std::span<const Phase> phases,
                          std::span<const uint32_t> originals) {
  const auto stays = [&](uint32_t kernel) { return phases[kernel] != Phase::Recomputed; };
  MemoryPlan changed;
  changed.kernels.resize(plan.kernels.size());
  std::vector<uint32_t> freedAt(plan.kernels.size());  // by kernel: when its results are gone
  for (const PlannedTensor& tensor : plan.tensors) {
    if (!stays(tensor.maker)) continue;
    const bool waitsForCopy = !tensor.readers.empty() && !stays(tensor.readers.back());
    const uint32_t last = waitsForCopy ? lastReader(tensor, tensor.first, stays) : tensor.last;
    changed.tensors.push_back({tensor.bytes, 0, tensor.first, last});
    freedAt[tensor.maker] = std::max(freedAt[tensor.maker], last + 1);
  }
  for (const PlannedTensor& tensor : plan.tensors) {
    const uint32_t last = lastReader(tensor, kNone, stays);
    if (stays(tensor.maker) || last == kNone) continue;
    const uint32_t original = originals[tensor.maker];
    const uint32_t first = original == kNone ? tensor.first : std::max(freedAt[original], original);
    if (first <= last) changed.tensors.push_back({tensor.bytes, 0, first, last});
  }
  return peakOf(changed);
}

}  // namespace irnav

#include "analysis/picture/arrows.h"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_map>

#include "analysis/flow/operands.h"
#include "support/limits.h"
#include "support/text.h"

namespace irnav {
namespace {

class Arrows {
 public:
  Arrows(const Drawing& drawing, const std::vector<uint32_t>& boxOf)
      : drawing_(drawing), dump_(drawing.program.dump), boxOf_(boxOf) {}

  void addInto(NodeId node) {
    for (const Reference& reference : dump_.references(node)) {
      if (!carriesValue(reference.use) && reference.use != Use::Callee) continue;
      for (const NodeId operand : dump_.targets(reference)) add(operand, node, reference.use != Use::Operand);
    }
    for (const CallGraph::Binding& binding : drawing_.calls.bindingsTo(node)) {
      for (const NodeId argument : operandAt(dump_, binding.site, binding.slot)) add(argument, node, true);
    }
    for (const CallGraph::Edge& edge : drawing_.calls.calleesOf(node)) {
      const NodeId result = dump_.graph(edge.graph).result;
      if (result != kNone) add(boxOf_[result] != kNone ? result : dump_.operand(result, 0), node, true);
    }
  }

  void moveTo(Picture& picture) {
    const size_t room = limits::kPictureArrows - std::min(limits::kPictureArrows, picture.arrows.size());
    if (bundles_.size() > room) {
      std::ranges::stable_sort(bundles_, [](const Bundle& a, const Bundle& b) { return a.count > b.count; });
      picture.caption.push_back(fmt::format("{} left out", counted(bundles_.size() - room, "arrow")));
      picture.cut = true;
      bundles_.resize(room);
    }
    for (Bundle& bundle : bundles_) {
      if (bundle.mixed) bundle.arrow.label += " …";
      picture.arrows.push_back(std::move(bundle.arrow));
    }
  }

 private:
  struct Bundle {
    Picture::Arrow arrow;
    size_t count = 0;
    bool mixed = false;
  };

  void add(NodeId value, NodeId user, bool indirect) {
    if (value == kNone) return;
    const NodeTraits& traits = drawing_.program.traits.nodes[value];
    const NodeId producer = drawnProducerOf(value);
    if (producer == kNone || boxOf_[producer] == boxOf_[user] || (traits.ordering && !drawing_.all)) return;
    const auto [position, added] =
        positions_.emplace(uint64_t{boxOf_[producer]} << 32 | boxOf_[user], bundles_.size());
    if (added) bundles_.push_back({{boxOf_[producer], boxOf_[user], {}, true}});
    Bundle& bundle = bundles_[position->second];
    std::string shape(traits.shape.text());
    if (const auto inferred = drawing_.inferredShape ? drawing_.inferredShape(value) : std::nullopt)
      shape += (shape.empty() ? "" : " ⇒ ") + formatShape(*inferred) + " inferred";
    bundle.mixed =
        bundle.mixed || (!shape.empty() && !bundle.arrow.label.empty() && shape != bundle.arrow.label);
    if (bundle.arrow.label.empty()) bundle.arrow.label = shape;
    bundle.arrow.indirect = bundle.arrow.indirect && (indirect || traits.ordering);
    ++bundle.count;
  }

  NodeId drawnProducerOf(NodeId node) const {
    constexpr size_t kLongestChain = 64;
    for (size_t steps = 0; node != kNone && steps < kLongestChain; ++steps) {
      if (boxOf_[node] != kNone) return node;
      if (dump_.role(node) != Role::PassThrough && dump_.role(node) != Role::Result) break;
      node = dump_.operand(node, 0);
    }
    return kNone;
  }

  const Drawing& drawing_;
  const Dump& dump_;
  const std::vector<uint32_t>& boxOf_;
  std::vector<Bundle> bundles_;
  std::unordered_map<uint64_t, size_t> positions_;
};

}  // namespace

void addArrows(const Drawing& drawing, const std::vector<uint32_t>& boxOf, Picture& picture) {
  Arrows arrows(drawing, boxOf);
  for (NodeId node = 0; node < boxOf.size(); ++node) {
    if (node % 4096 == 0) drawing.task.checkpoint();
    if (boxOf[node] != kNone) arrows.addInto(node);
  }
  arrows.moveTo(picture);
}

}  // namespace irnav

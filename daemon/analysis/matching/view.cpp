#include "analysis/matching/view.h"

#include <algorithm>
#include <numeric>

namespace irnav {
namespace {

Edge edgeToConstant(Atom constant) {
  return {.constant = constant.empty() ? 0 : static_cast<uint32_t>(constant.hash() >> 33U) | 1U};
}

}  // namespace

View::View(const Program& program, const std::vector<Features>& features)
    : program_(program), features_(features), onlyItem_(features.size(), kNone) {
  items_.reserve(features.size() + features.size() / 4);
  edges_.reserve(2 * (program.traits.operands.size() + features.size()));
}

ItemId View::onlyItem(NodeId node) const {
  return node == kNone || onlyItem_[node] == kSeveral ? kNone : onlyItem_[node];
}

ItemId View::add(NodeId node, std::span<const Edge> edges) {
  Item item{node, static_cast<uint32_t>(edges_.size()), static_cast<uint32_t>(edges.size())};
  const Role role = features_[node].role;
  edges_.insert(edges_.end(), edges.begin(), edges.end());
  for (size_t position = 0; position < edges.size(); ++position) {
    Edge& edge = edges_[item.firstEdge + position];
    if (role == Role::Effect) {  // what tells one from another is exactly which node it is attached to
      edge.ordering = position != 1;
      edge.source = edge.item;
    }
    const bool isToken = position > 0 && role == Role::PassThrough;
    if (edge.ordering || isToken) edge.constant = 0;
    if (edge.constant != 0) item.constants = mix(item.constants, position, edge.constant);
  }
  onlyItem_[node] = onlyItem_[node] == kNone ? size() : kSeveral;
  items_.push_back(item);
  return size() - 1;
}

void View::finish() {
  firstUser_.assign(size() + 2, 0);
  for (const Edge& edge : edges_) {
    if (edge.source != kNone) ++firstUser_[edge.source + 2];
  }
  std::partial_sum(firstUser_.begin(), firstUser_.end(), firstUser_.begin());
  users_.resize(firstUser_.back());
  for (ItemId item = 0; item < size(); ++item) {
    uint32_t position = 0;
    for (const Edge& edge : edges(item)) {
      if (edge.source != kNone) users_[firstUser_[edge.source + 1]++] = {item, position, edge.ordering};
      ++position;
    }
  }
}

View printedView(const Program& program, const std::vector<Features>& features) {
  const Dump& dump = program.dump;
  std::vector<NodeId> sources(dump.nodeCount());
  for (NodeId node = 0; node < sources.size(); ++node) {
    const NodeId passed = dump.role(node) == Role::PassThrough ? dump.operand(node, 0) : kNone;
    sources[node] = passed == kNone ? node : passed < node ? sources[passed] : passed;
  }
  const auto lead = [&](Edge& edge, NodeId printed) {
    edge.item = dump.originalOf(printed);
    edge.source = edge.item == kNone ? kNone : sources[edge.item];
    edge.constant = 0;
    edge.ordering = edge.item != kNone && features[edge.item].ordering;
  };
  View view(program, features);
  std::vector<Edge> edges;
  for (NodeId node = 0; node < sources.size(); ++node) {
    edges.clear();
    if (dump.originalOf(node) != node) {
      view.add(node, edges);
      continue;
    }
    if (dump.role(node) == Role::Call) lead(edges.emplace_back(), dump.callee(node));
    if (program.traits.nodes[node].sealedCall) edges.push_back(edgeToConstant(dump.op(node)));
    const size_t first = edges.size();
    for (const Atom constant : program.traits.constants(node)) edges.push_back(edgeToConstant(constant));
    for (const Reference& reference : dump.references(node)) {
      if (reference.use != Use::Operand) continue;
      const size_t at = first + reference.slot;
      if (at >= edges.size()) edges.resize(at + 1);
      if (edges[at].item == kNone) lead(edges[at], dump.target(reference));
    }
    view.add(node, edges);
  }
  view.finish();
  return view;
}

}  // namespace irnav

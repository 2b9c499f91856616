#include "analysis/matching/regions/side.h"

#include <algorithm>
#include <numeric>

namespace irnav::regions {
namespace {

Item itemOf(const Program& program, NodeId node, bool usesPlaces) {
  const NodeTraits& traits = program.traits.nodes[node];
  const Role role = program.dump.role(node);
  Item item = {.node = node,
               .op = isOperation(role) ? program.dump.op(node).hash() : mix(1, static_cast<Hash>(role)),
               .type = traits.type.hash(),
               .shape = traits.shape.hash(),
               .attributes = traits.attributes.hash(),
               .craft = program.traits.crafts[node],
               .role = role};
  item.own = mix(item.op, item.type, traits.attributes.hash(), traits.label.hash(), traits.item);
  item.hasResult = program.dump.name(node).text().starts_with('%');
  const std::string_view attributes = traits.attributes.text();
  if (const size_t at = attributes.rfind('@'); at != std::string_view::npos)
    item.symbol = hashOf(attributes.substr(at, attributes.find_first_of(" (,)>[\n", at) - at));
  for (const Atom constant : program.traits.constants(node)) {
    if (!constant.empty()) item.own = mix(item.own, constant.hash());
  }
  if (const Frame* frame = program.traits.innermostFrame(node); usesPlaces && frame != nullptr)
    item.place = item.isOperation() ? frame->place : 0;
  return item;
}

}  // namespace

Side::Side(const Program& program, std::span<const Dwelling> graphs, bool usesPlaces) : program_(program) {
  addItems(graphs, usesPlaces);
  nest();
  connect();
  findDeadCode();
}

std::span<const ItemId> Side::operands(ItemId item) const {
  const size_t at = 2 * size_t{item};
  return {inputs_.data() + firstInput_[at], inputs_.data() + firstInput_[at + 1]};
}

std::span<const ItemId> Side::flows(ItemId item) const {
  const size_t at = 2 * size_t{item} + 1;
  return {inputs_.data() + firstInput_[at], inputs_.data() + firstInput_[at + 1]};
}

std::span<const Side::User> Side::users(ItemId item) const {
  return {users_.data() + firstUser_[item], users_.data() + firstUser_[item + 1]};
}

void Side::addItems(std::span<const Dwelling> graphs, bool usesPlaces) {
  const Dump& dump = program_.dump;
  const auto add = [&](NodeId node, const Dwelling& dwelling) {
    if (dump.role(node) == Role::Declaration) return;
    items_.push_back(itemOf(program_, node, usesPlaces));
    items_.back().home = dwelling.home;
    items_.back().isCallee = dwelling.isCallee;
  };
  for (const Dwelling& dwelling : graphs) {
    if (dwelling.graph == kNone) {
      for (NodeId node = 0; node < dump.nodeCount(); ++node) {
        if (dump.node(node).graph == kNone) add(node, dwelling);
      }
      continue;
    }
    for (const NodeId node : dump.parameters(dwelling.graph)) add(node, dwelling);
    for (const NodeId node : dump.body(dwelling.graph)) add(node, dwelling);
  }
  if (!std::ranges::is_sorted(items_, {}, &Item::node)) std::ranges::sort(items_, {}, &Item::node);
}

void Side::nest() {
  const Dump& dump = program_.dump;
  std::vector<ItemId> open;
  const auto close = [&](ItemId end) {
    items_[open.back()].end = end;
    innerFirst_.push_back(open.back());
    // Its further results can be known only after it.
    for (ItemId result = open.back() + 1; result < end && items_[result].role == Role::Result; ++result)
      innerFirst_.push_back(result);
    open.pop_back();
  };
  for (ItemId item = 0; item < size(); ++item) {
    const uint32_t begin = dump.node(items_[item].node).begin;
    while (!open.empty() && dump.node(items_[open.back()].node).end <= begin) close(item);
    Item& own = items_[item];
    own.end = item + 1;
    if (!open.empty()) own.parent = open.back();
    if (own.isOperation() && own.parent != kNone) items_[own.parent].hasBody = true;
    if (own.isOperation()) {
      open.push_back(item);
    } else if (own.role != Role::Result) {
      innerFirst_.push_back(item);
    }
  }
  while (!open.empty()) close(size());
}

void Side::connect() {
  const Dump& dump = program_.dump;
  const auto itemAt = [&](NodeId node, ItemId near) {
    // Items mostly stand as far apart as their nodes.
    const ItemId guess = near + node - items_[near].node;
    if (guess < size() && items_[guess].node == node) return guess;
    const auto found = std::ranges::lower_bound(items_, node, {}, &Item::node);
    return found != items_.end() && found->node == node ? static_cast<ItemId>(found - items_.begin()) : kNone;
  };
  firstUser_.assign(size() + 2, 0);
  for (ItemId item = 0; item < size(); ++item) {
    for (const Use use : {Use::Operand, Use::Flow}) {
      firstInput_.push_back(static_cast<uint32_t>(inputs_.size()));
      for (const Reference& reference : dump.references(items_[item].node)) {
        if (reference.use != use) continue;
        const ItemId input = itemAt(dump.target(reference), item);
        if (input != kNone) ++firstUser_[input + 2];
        if (input != kNone || use == Use::Operand) inputs_.push_back(input);
      }
    }
  }
  firstInput_.push_back(static_cast<uint32_t>(inputs_.size()));
  std::partial_sum(firstUser_.begin(), firstUser_.end(), firstUser_.begin());
  users_.resize(firstUser_.back());
  for (ItemId item = 0; item < size(); ++item) {
    for (uint32_t slot = 0; const ItemId input : operands(item)) {
      if (input != kNone) users_[firstUser_[input + 1]++] = {item, slot};
      ++slot;
    }
    for (const ItemId input : flows(item)) users_[firstUser_[input + 1]++] = {item, kNone};
  }
}

void Side::findDeadCode() {
  for (ItemId item = size(); item-- > 0;) {
    Item& own = items_[item];
    const bool hasEffect =
        own.is(Craft::Kind::Steers) || own.is(Craft::Kind::Moves) || own.role == Role::Call;
    if (own.isOperation() && own.hasResult && own.type != 0 && !hasEffect)
      own.isLive =
          std::ranges::any_of(users(item), [&](const User& user) { return items_[user.item].isLive; });
  }
}

}  // namespace irnav::regions

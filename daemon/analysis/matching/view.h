// A view is a stage in the form that matching walks, and its vertices are called items. The printed view has
// one item for each node. The unfolded view has every call inlined, and so has one item for each distinct use
// of a node. That makes the two sides of an inlining pass comparable, and tells which copy came from which
// caller. "Plumbing" means nodes such as Load and Depend, which hand a value on unchanged.
#pragma once

#include <span>
#include <vector>

#include "analysis/matching/features.h"

namespace irnav {

using ItemId = uint32_t;

// An edge is an operand or a callee. If it has neither an item nor a constant, the dump does not say what it
// is.
struct Edge {
  ItemId item = kNone;
  ItemId source = kNone;       // `item` seen through plumbing, which passes add and remove freely
  uint32_t constant : 31 = 0;  // a part of its hash, since walking edges is bound by the cache
  bool ordering : 1 = false;

  bool isData() const { return source != kNone && !ordering; }
};

class View {
 public:
  struct User {
    ItemId item = kNone;
    uint32_t position : 31 = 0;
    bool ordering : 1 = false;
  };
  struct StandIn {
    NodeId node = kNone;   // a call, parameter or tuple item that unfolding saw through
    ItemId value = kNone;  // kNone for a constant or a token
    ItemId call = kNone;   // the node's own item, if it is a call
  };

  View(const Program& program, const std::vector<Features>& features);

  const Program& program() const { return program_; }
  uint32_t size() const { return static_cast<uint32_t>(items_.size()); }
  NodeId node(ItemId item) const { return items_[item].node; }
  const Features& features(ItemId item) const { return features_[node(item)]; }
  Hash constants(ItemId item) const { return items_[item].constants; }
  const std::vector<Features>& featuresByNode() const { return features_; }
  std::span<const Edge> edges(ItemId item) const {
    return std::span(edges_).subspan(items_[item].firstEdge, items_[item].edgeCount);
  }
  // The items of which it is the source.
  std::span<const User> users(ItemId item) const {
    return std::span(users_).subspan(firstUser_[item], firstUser_[item + 1] - firstUser_[item]);
  }
  ItemId onlyItem(NodeId node) const;  // kNone when the node has none, or several
  ItemId innerCall(ItemId call) const { return items_[call].innerCall; }  // whose result it hands on
  const std::vector<StandIn>& standIns() const { return standIns_; }

  // A view is built by adding all its items and then calling finish().
  ItemId add(NodeId node, std::span<const Edge> edges);
  void addStandIn(const StandIn& standIn) { standIns_.push_back(standIn); }
  void setInnerCall(ItemId call, ItemId inner) { items_[call].innerCall = inner; }
  void finish();

 private:
  struct Item {
    NodeId node = kNone;
    uint32_t firstEdge = 0;
    uint32_t edgeCount = 0;
    ItemId innerCall = kNone;
    Hash constants = 0;
  };
  static constexpr ItemId kSeveral = kNone - 1;

  Program program_;
  const std::vector<Features>& features_;
  std::vector<Item> items_;
  std::vector<Edge> edges_;
  std::vector<User> users_;
  std::vector<uint32_t> firstUser_;
  std::vector<ItemId> onlyItem_;
  std::vector<StandIn> standIns_;
};

// A call's first edge is its callee.
View printedView(const Program& program, const std::vector<Features>& features);
View unfoldedView(const View& printed, const Task& task);

}  // namespace irnav

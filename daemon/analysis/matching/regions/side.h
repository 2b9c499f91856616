// Matching for formats whose graphs hold nested regions, which passes edit in place. match_regions.cpp has
// the steps. A side is the part of one stage that has to be matched node by node, and an item is one of its
// nodes.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "model/traits.h"

namespace irnav::regions {

using ItemId = uint32_t;

// Indices of the earlier and the later side.
constexpr size_t kEarlier = 0;
constexpr size_t kLater = 1;
constexpr std::array<size_t, 2> kBothSides = {kEarlier, kLater};

struct Item {
  NodeId node = kNone;
  uint32_t home = kNone;  // equal for the items of two paired graphs; kNone in a graph without a partner
  ItemId parent = kNone;  // the operation whose region holds it, or whose further result it is
  ItemId end = 0;         // the first item after all that it holds
  Hash op = 0;
  Hash own = 0;  // of its operator, type, constants and attributes
  Hash type = 0;
  Hash shape = 0;
  Hash attributes = 0;
  Hash place = 0;   // of its source line, or 0
  Hash symbol = 0;  // of the last function or global that it names, or 0
  Craft craft;
  Role role = Role::Compute;
  bool hasResult = false;
  bool hasBody = false;
  bool isLive = true;  // It has an effect, or something that has one needs its value.
  bool isCallee = false;

  bool is(Craft::Kind kind) const { return craft.kind == kind; }
  bool isOperation() const { return irnav::isOperation(role); }
  bool appliesBody() const { return hasBody && is(Craft::Kind::Works); }  // as linalg.generic does
  bool isConstant() const { return craft.literal != 0; }
};

// A graph that takes part, with the `home` of its items.
struct Dwelling {
  GraphId graph = kNone;
  uint32_t home = kNone;
  bool isCallee = false;  // of a call that may have been inlined
};

class Side {
 public:
  struct User {
    ItemId item = kNone;
    uint32_t slot = 0;  // kNone if control flow hands the value over
  };

  // Source lines mean nothing between two runs, so `usesPlaces` is false there.
  Side(const Program& program, std::span<const Dwelling> graphs, bool usesPlaces);

  const Program& program() const { return program_; }
  uint32_t size() const { return static_cast<uint32_t>(items_.size()); }
  const Item& operator[](ItemId item) const { return items_[item]; }

  std::span<const ItemId> operands(ItemId item) const;  // kNone for one that is not on this side
  // The values that reach an argument, or the operations that end an operation's regions.
  std::span<const ItemId> flows(ItemId item) const;
  std::span<const User> users(ItemId item) const;
  // Every item after those that it holds, and otherwise in text order.
  const std::vector<ItemId>& innerFirst() const { return innerFirst_; }

 private:
  void addItems(std::span<const Dwelling> graphs, bool usesPlaces);
  void nest();
  void connect();
  void findDeadCode();

  Program program_;
  std::vector<Item> items_;
  std::vector<ItemId> innerFirst_;
  std::vector<ItemId> inputs_;
  std::vector<uint32_t> firstInput_;  // two for each item: of its operands, and of its flows
  std::vector<User> users_;
  std::vector<uint32_t> firstUser_;
};

}  // namespace irnav::regions

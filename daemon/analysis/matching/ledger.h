// Matching runs on several views in turn. The ledger keeps the links found so far from one view to the next.
#pragma once

#include <array>
#include <vector>

#include "analysis/matching/features.h"
#include "support/hash_table.h"

namespace irnav {

// Indices of the earlier and the later stage.
constexpr size_t kFrom = 0;
constexpr size_t kTo = 1;
constexpr std::array<size_t, 2> kSides = {kFrom, kTo};

// Says how far the compiler's ids can be trusted.
enum class IdTrust : uint8_t {
  Hint,     // An id only helps to choose between equals.
  Lasting,  // An id never moves to another node, but copies share it and it may get lost.
  Exact,    // Equal ids mean the same node, and different ids mean different nodes.
};

class Ledger {
 public:
  Ledger(const std::vector<Features>& from, const std::vector<Features>& to, IdTrust trust);

  void add(NodeId from, NodeId to, Rule rule, bool sure);
  void addStandIn(NodeId from, NodeId to, bool sure, Rule rule = Rule::InlinedValue);

  bool isLinked(size_t side, NodeId node) const { return linked_[side][node]; }
  bool idsAreExact() const { return trust_ == IdTrust::Exact; }

  // Whether the compiler's own ids say that these are different nodes.
  bool rulesOut(NodeId from, NodeId to) const;

  const std::vector<Link>& links() const { return links_; }
  std::vector<Link> take() && { return std::move(links_); }

 private:
  bool isNew(NodeId from, NodeId to);

  std::array<const std::vector<Features>*, 2> features_;
  std::array<std::vector<bool>, 2> linked_;
  std::array<std::vector<bool>, 2> idSurvives_;  // whether the other stage has its id, with its operator
  std::vector<NodeId> firstTargets_;             // of each earlier node; most have no other
  HashTable<bool> furtherLinks_;
  std::vector<Link> links_;
  IdTrust trust_;
};

}  // namespace irnav

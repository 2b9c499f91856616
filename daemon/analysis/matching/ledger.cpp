#include "analysis/matching/ledger.h"

#include <algorithm>

namespace irnav {

Ledger::Ledger(const std::vector<Features>& from, const std::vector<Features>& to, IdTrust trust)
    : features_{&from, &to}, trust_(trust) {
  known_.reserve(std::max(from.size(), to.size()));
  for (const size_t side : kSides) {
    std::vector<Hash> others;
    for (const Features& other : *features_[1 - side]) {
      if (other.id != 0) others.push_back(mix(other.id, other.op));
    }
    std::sort(others.begin(), others.end());
    linked_[side].resize(features_[side]->size());
    for (const Features& own : *features_[side]) {
      idSurvives_[side].push_back(own.id != 0 &&
                                  std::binary_search(others.begin(), others.end(), mix(own.id, own.op)));
    }
  }
}

void Ledger::add(NodeId from, NodeId to, Rule rule, bool sure) {
  if (!isNew(from, to)) return;
  Link::Kind kind = Link::Kind::Pair;
  if (linked_[kFrom][from]) kind = Link::Kind::Copy;
  if (linked_[kTo][to]) kind = Link::Kind::Merge;
  links_.push_back({from, to, kind, rule, sure});
  linked_[kFrom][from] = true;
  linked_[kTo][to] = true;
}

void Ledger::addStandIn(NodeId from, NodeId to, bool sure, Rule rule) {
  if (isNew(from, to)) links_.push_back({from, to, Link::Kind::StandIn, rule, sure});
}

bool Ledger::rulesOut(NodeId from, NodeId to) const {
  const Hash before = (*features_[kFrom])[from].id;
  const Hash after = (*features_[kTo])[to].id;
  if (trust_ != IdTrust::Lasting) return trust_ == IdTrust::Exact && disagree(before, after);
  // A later node may lose its id, and absorb an earlier one that had another; but an id never moves.
  return before != after && (idSurvives_[kFrom][from] || (idSurvives_[kTo][to] && !linked_[kTo][to]));
}

}  // namespace irnav

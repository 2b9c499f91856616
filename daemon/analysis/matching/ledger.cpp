#include "analysis/matching/ledger.h"

namespace irnav {

Ledger::Ledger(const std::vector<Features>& from, const std::vector<Features>& to, IdTrust trust)
    : features_{&from, &to}, firstTargets_(from.size(), kNone), trust_(trust) {
  for (const size_t side : kSides) {
    HashTable<bool> others;
    for (const Features& other : *features_[1 - side]) {
      if (other.id != 0) others.tryAdd(mix(other.id, other.op));
    }
    linked_[side].resize(features_[side]->size());
    for (const Features& own : *features_[side])
      idSurvives_[side].push_back(own.id != 0 && others.find(mix(own.id, own.op)) != nullptr);
  }
}

bool Ledger::isNew(NodeId from, NodeId to) {
  if (firstTargets_[from] == to) return false;
  if (firstTargets_[from] != kNone) return furtherLinks_.tryAdd(mix(0, uint64_t{from} << 32 | to)).second;
  firstTargets_[from] = to;
  return true;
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

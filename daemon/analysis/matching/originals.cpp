// Inlining clones a graph for all its callers but one, mostly the last, which gets the original nodes.
// Differentiation clones for all callers, and then the first copy is the one to look at.
#include "analysis/matching/originals.h"

#include <algorithm>
#include <utility>

namespace irnav {

void chooseOriginals(std::vector<Link>& links, const std::vector<Features>& before,
                     const std::vector<Features>& after) {
  const bool differentiates =
      std::ranges::none_of(before, &Features::backward) && std::ranges::any_of(after, &Features::backward);
  std::vector<Link*> originals(before.size());
  for (Link& link : links) {
    Link*& original = originals[link.from];
    if (link.kind == Link::Kind::Pair && link.evidence > Evidence::GradientId) original = &link;
    if (link.kind != Link::Kind::Copy || original == nullptr || !link.sure) continue;
    if (differentiates ? link.to > original->to : link.to < original->to) continue;
    std::swap(link.kind, original->kind);
    original = &link;
  }
}

}  // namespace irnav

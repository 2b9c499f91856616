#include "analysis/viewing/abbreviate.h"

#include <unordered_set>

#include "support/text.h"

namespace irnav {
namespace {

constexpr size_t kConstantBytes = 40;
constexpr size_t kScopeParts = 3;

std::string_view lastParts(std::string_view scope, size_t count) {
  size_t start = scope.size();
  for (; count > 0; --count) {
    start = start == 0 ? std::string_view::npos : scope.rfind('/', start - 1);
    if (start == std::string_view::npos) return scope;
  }
  return scope.substr(start + 1);
}

// The backward pass repeats the forward scopes under a prefix. Rows mark it, so it need not lengthen them.
Hash keyOf(std::string_view ending, bool backward) {
  return std::hash<std::string_view>()(ending) + (backward ? 1 : 0);
}

std::string closersFor(std::string_view text) {
  constexpr std::string_view kOpeners = "([{";
  constexpr std::string_view kClosers = ")]}";
  std::string closers;
  for (const char c : text) {
    if (const size_t kind = kOpeners.find(c); kind != std::string_view::npos) {
      closers.insert(closers.begin(), kClosers[kind]);
    } else if (closers.starts_with(c)) {
      closers.erase(0, 1);
    }
  }
  return closers;
}

}  // namespace

std::string foldedConstant(std::string_view text) {
  const std::string_view head = text.substr(0, std::min(text.find('\n'), kConstantBytes));
  if (head.size() == text.size()) return std::string(text);
  const size_t comma = head.rfind(", ");
  const std::string kept = comma == std::string_view::npos ? shortened(text, head.size())
                                                           : std::string(head.substr(0, comma)) + ", …";
  return kept + (text.starts_with('"') ? "\"" : closersFor(kept));
}

ShortScopes::ShortScopes(const Traits& traits) {
  std::unordered_set<Hash> seen;
  for (const NodeTraits& node : traits.nodes) {
    if (node.scope.empty()) continue;
    if (!node.id.empty() && !node.backward) {
      const NodeTraits*& known = forwardById_.try_emplace(node.id.hash(), &node).first->second;
      if (known != nullptr && known->scope != node.scope) known = nullptr;
    }
    if (!seen.insert(node.scope.hash()).second) continue;
    size_t previous = 0;
    for (size_t parts = 1; parts < kScopeParts; ++parts) {
      const std::string_view ending = lastParts(node.scope.text(), parts);
      if (ending.size() > previous) ++scopesEndingIn_[keyOf(ending, node.backward)];
      previous = ending.size();
    }
  }
}

std::string_view ShortScopes::of(const NodeTraits& own) const {
  const auto forward = own.backward ? forwardById_.find(own.gradientOf.hash()) : forwardById_.end();
  const NodeTraits& node =
      forward != forwardById_.end() && forward->second != nullptr ? *forward->second : own;
  for (size_t parts = 1; parts < kScopeParts; ++parts) {
    const std::string_view ending = lastParts(node.scope.text(), parts);
    const auto found = scopesEndingIn_.find(keyOf(ending, node.backward));
    if (found == scopesEndingIn_.end() || found->second == 1) return ending;
  }
  return lastParts(node.scope.text(), kScopeParts);
}

}  // namespace irnav

// The nesting of a stage's scopes. Where a stage has none, its graphs stand in for them.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "model/traits.h"

namespace irnav {

using ScopeId = uint32_t;

struct ScopeEntry {
  std::string name;
  ScopeId parent = kNone;
  uint32_t depth = 0;
  NodeId first = kNone;  // of all in and below it
  size_t own = 0;        // operations
  size_t total = 0;      // with those below
  std::vector<ScopeId> children = {};
  std::vector<NodeId> weights = {};
};

struct ScopeTree {
  std::vector<ScopeEntry> scopes;  // 0 is the nameless root, and parents come before their children
  std::vector<ScopeId> ofNode;     // for operations and weights; the root for all else

  std::set<std::string, std::less<>> roots;  // the outermost scopes; only with Prefixed::WithOriginal

  std::string_view withoutPrefix(std::string_view path) const;
  std::string pathOf(ScopeId scope) const;
  std::vector<ScopeId> depthFirst() const;  // without the root
};

// A pass that copies or moves nodes may put a word before their whole scope: recompute_Default/net-Net.
enum class Prefixed : uint8_t { Apart, WithOriginal };

ScopeTree scopeTreeOf(const Program& program, Prefixed prefixed = Prefixed::Apart);

}  // namespace irnav

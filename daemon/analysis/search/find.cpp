#include "analysis/search/find.h"

#include <algorithm>
#include <functional>
#include <unordered_map>

#include "analysis/flow/operands.h"
#include "analysis/provenance/true_traits.h"
#include "analysis/search/patterns.h"
#include "support/hash_table.h"
#include "support/text.h"

namespace irnav {
namespace {

// Few texts are shared by many nodes, so each is tested once.
class AtomTest {
 public:
  explicit AtomTest(std::function<bool(std::string_view)> test) : test_(std::move(test)) {}

  bool operator()(Atom atom) {
    const auto [known, added] = verdicts_.try_emplace(atom.hash());
    if (added) known->second = !atom.empty() && test_(atom.text());
    return known->second;
  }

 private:
  std::function<bool(std::string_view)> test_;
  std::unordered_map<Hash, bool> verdicts_;
};

AtomTest operatorTest(const std::vector<std::string>& ops) {
  return AtomTest([&ops](std::string_view op) {
    const std::string_view withoutDialect = op.substr(op.find('.') + 1);
    return std::ranges::any_of(ops, [&](const std::string& pattern) {
      return matchesWhole(pattern, op) || matchesWhole(pattern, withoutDialect);
    });
  });
}

// A fused kernel whose body is not printed is also found by the operators in it.
bool hasOperator(const Dump& dump, NodeId node, AtomTest& test) {
  return test(dump.op(node)) || std::ranges::any_of(dump.fusedOperators(node), std::ref(test));
}

AtomTest wholeTest(const std::string& pattern) {
  return AtomTest([&pattern](std::string_view text) { return matchesWhole(pattern, text); });
}

bool hasAttribute(std::string_view lines, const AttributePattern& pattern) {
  return std::ranges::any_of(split(lines, '\n'), [&](std::string_view line) {
    const size_t colon = std::min(line.find(':'), line.size());
    return pattern.matches(line.substr(0, colon), trim(line.substr(std::min(colon + 1, line.size()))));
  });
}

class Matcher {
 public:
  Matcher(const Program& program, const Query& query) : program_(program), query_(query) {}

  bool accepts(NodeId node) {
    const NodeTraits& traits = program_.traits.nodes[node];
    return isEligible(node) && (query_.ops.empty() || hasOperator(program_.dump, node, op_)) &&
           (!query_.shape || shape_(traits.shape) || shape_(traits.deviceShape)) &&
           (query_.type.empty() || type_(traits.element) || type_(traits.deviceType)) &&
           (query_.format.empty() || format_(traits.deviceFormat)) &&
           (query_.attributes.empty() || attributes_(traits.attributes)) &&
           (query_.scope.empty() || scope_(traits.scope) ||
            matchesFullName(query_.scope, traits.fullName.text())) &&
           (query_.name.empty() || isNamed(node));
  }

 private:
  bool isEligible(NodeId node) const {
    const Role role = program_.dump.role(node);
    if (role == Role::Declaration) return false;
    if (program_.dump.node(node).isOperation() || !query_.name.empty() || !query_.ops.empty()) return true;
    if (!query_.attributes.empty()) return role != Role::Graph || !program_.dump.op(node).empty();
    return role != Role::Graph && (query_.shape || !query_.type.empty() || !query_.format.empty());
  }

  bool isNamed(NodeId node) {
    const NodeTraits& traits = program_.traits.nodes[node];
    const Atom name = program_.dump.name(node);
    return name_(name) || name_(traits.debugName) || name_(traits.label) ||
           (!name.empty() && matchesWhole(query_.name, name.text().substr(1))) ||
           matchesFullName(query_.name, traits.fullName.text());
  }

  const Program& program_;
  const Query& query_;
  AtomTest op_ = operatorTest(query_.ops);
  AtomTest name_ = wholeTest(query_.name);
  AtomTest type_ = wholeTest(query_.type);
  AtomTest format_ = wholeTest(query_.format);
  AtomTest shape_{[this](std::string_view text) { return parseShape(text) == query_.shape; }};
  AtomTest scope_{[this](std::string_view text) { return matchesPart(query_.scope, text); }};
  AtomTest attributes_{[this](std::string_view lines) {
    return std::ranges::all_of(query_.attributes, [&](const std::string& each) {
      return hasAttribute(lines, AttributePattern(each));
    });
  }};
};

}  // namespace

bool Query::asksOnlyForOperators() const {
  return !ops.empty() && scope.empty() && name.empty() && type.empty() && format.empty() &&
         attributes.empty() && !shape && !asksForProvenance();
}

std::vector<Hit> findByOperator(const Dump& dump, const std::vector<std::string>& ops) {
  AtomTest test = operatorTest(ops);
  HashTable<bool> verdicts;
  std::vector<Hit> hits;
  for (NodeId node = 0; node < dump.nodeCount(); ++node) {
    if (dump.role(node) == Role::Declaration) continue;
    const auto [matches, isNew] = verdicts.tryAdd(dump.node(node).op);
    if (isNew) matches = hasOperator(dump, node, test);
    if (matches) hits.push_back({node});
  }
  return hits;
}

std::vector<Hit> findNodes(const Program& program, const Provenance* provenance, const Query& query,
                           const Task& task) {
  Matcher matcher(program, query);
  const Traits sourced =
      query.source || !query.text.empty() ? withTrueStacks(program.traits, *provenance) : Traits();
  std::vector<SourceSearch> searches;
  if (!query.text.empty()) searches.emplace_back(sourced, query.text);
  if (query.source) searches.emplace_back(sourced, *query.source);
  const std::vector<bool> inCell = query.cell ? nodesInCell(*provenance, *query.cell) : std::vector<bool>();
  std::vector<Hit> hits;
  for (NodeId node = 0; node < program.dump.nodeCount(); ++node) {
    if (node % 4096 == 0) task.checkpoint();
    const auto misses = [&](const SourceSearch& search) { return search.frameOf(node) == nullptr; };
    if ((query.cell && !inCell[node]) || std::ranges::any_of(searches, misses) || !matcher.accepts(node))
      continue;
    // Plumbing has its line only on loan, so it is listed only if it is asked for.
    if (query.asksForProvenance() && query.ops.empty() && isPlumbing(program, node) &&
        provenance->nodes[node].basis == Basis::Served)
      continue;
    hits.push_back({node});
    if (!searches.empty()) hits.back().frame = *searches.back().frameOf(node);
  }
  return hits;
}

bool knowsAttribute(const Traits& traits, const std::string& pattern) {
  const AttributePattern key(AttributePattern(pattern).key);
  AtomTest test([&](std::string_view lines) { return hasAttribute(lines, key); });
  return std::ranges::any_of(traits.nodes, [&](const NodeTraits& node) { return test(node.attributes); });
}

}  // namespace irnav

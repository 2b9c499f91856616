#include "readers/mindspore/type_evidence.h"

#include "readers/mindspore/brackets.h"
#include "readers/mindspore/statement.h"
#include "support/text.h"

namespace irnav::mindspore {
namespace {

Hash keyOf(std::string_view type) {
  const std::string canonical = AbstractType::of(type).canonical;
  return canonical.empty() ? 0 : hashOf(canonical);
}

}  // namespace

bool TypeEvidence::rulesOut(ReferenceId use, NodeId definition) {
  const Hash expected = expectedAt(use);
  if (expected == 0) return false;
  const Hash actual = resultOf(definition);
  return actual != 0 && actual != expected;
}

bool TypeEvidence::declaresFunction(NodeId headerParameter) {
  return contains(readText(stage_, builder_.node(headerParameter)), ": <Func");
}

Hash TypeEvidence::expectedAt(ReferenceId use) {
  const Reference& reference = builder_.reference(use);
  if (reference.use != Use::Operand) return keyOf("<Func>");
  if (user_ != builder_.owner(use)) {
    user_ = builder_.owner(use);
    const std::string text = readText(stage_, builder_.node(user_));
    Statement statement;
    statement.parse(text);
    const auto inputs = splitList(statement.abstractTypes.inputs, Quoting::Types);
    userInputs_.clear();
    if (inputs.size() == statement.head.operands.size()) {
      for (const std::string_view input : inputs) userInputs_.push_back(keyOf(input));
    }
  }
  return reference.slot < userInputs_.size() ? userInputs_[reference.slot] : 0;
}

Hash TypeEvidence::resultOf(NodeId node) {
  const auto [known, isNew] = results_.try_emplace(node, 0);
  if (isNew && builder_.node(node).isOperation()) {
    const std::string text = readText(stage_, builder_.node(node));
    Statement statement;
    statement.parse(text);
    known->second = keyOf(statement.resultType());
  }
  return known->second;
}

}  // namespace irnav::mindspore

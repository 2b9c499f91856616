#include "readers/mindspore/builtin_calls.h"

#include "readers/mindspore/names.h"
#include "support/text.h"

namespace irnav::mindspore {

std::optional<Role> BuiltinCalls::read(std::string_view head) {
  const size_t equals = head.find(" = ");
  if (!consume(head, "%") || equals == std::string_view::npos) return std::nullopt;
  std::string_view callee = head.substr(equals + 2);
  if (consume(callee, "%")) {
    const auto known = roles_.find(callee.substr(0, countDigits(callee)));
    return known == roles_.end() ? std::nullopt : std::optional(known->second);
  }
  if (!consume(callee, "resolve(NameSpace[CommonOPS:")) return std::nullopt;
  callee = callee.substr(0, callee.find(')'));
  const std::string_view name = callee.substr(callee.rfind(' ') + 1);
  const Role role = name == "getitem" ? Role::TupleItem : roleOfOperator(name);
  if (role == Role::MakeTuple || role == Role::TupleItem)
    roles_.emplace(head.substr(0, countDigits(head)), role);
  return std::nullopt;
}

}  // namespace irnav::mindspore

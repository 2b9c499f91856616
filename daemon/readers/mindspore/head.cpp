#include "readers/mindspore/head.h"

#include <algorithm>
#include <array>

#include "readers/mindspore/brackets.h"
#include "readers/mindspore/types.h"
#include "support/text.h"

namespace irnav::mindspore {
namespace {

using Items = std::vector<std::string_view>;

constexpr std::array<std::string_view, 8> kTailStarts = {
    " {instance name", " primitive_attrs:", " cnode_attrs:", " cnode_primal_attrs:",
    " {in_strategy",   " {in_layout",       "    #",         " #scope:"};

bool isTail(std::string_view text) {
  if (text.empty()) return true;
  if (!isBlank(text[0])) return false;
  if (text.starts_with(" cnode_attrs:") || text.starts_with(" primitive_attrs:"))
    return true;  // the usual ones
  const size_t start = text.find_first_not_of(" \t\r");
  if (start == kNowhere || text[start] == '\n' || text[start] == '#' || text[start] == '{') return true;
  // A tail that was cut short is a tail as far as it goes.
  return std::ranges::any_of(kTailStarts, [&](std::string_view known) {
    return text.substr(start - 1).starts_with(known) || known.starts_with(trimRight(text));
  });
}

// The parenthesis that ends the operands, judged by what follows it and not by counting.
size_t lastParenthesis(std::string_view text, size_t open) {
  for (size_t at = text.find(')', open); at != kNowhere; at = text.find(')', at + 1)) {
    const std::string_view rest = text.substr(at + 1);
    if (std::ranges::any_of(kTailStarts, [&](auto known) { return rest.starts_with(known); })) return at;
  }
  const std::string_view whole = trimRight(text);
  return whole.ends_with(')') && whole.size() > open + 1 ? whole.size() - 1 : kNowhere;
}

// Strings have commas of their own, and before release 2.1 no quotes either.
bool mayBeMissplit(std::string_view operand) {
  if (operand.empty() || operand[0] == '%' || operand[0] == '$' || operand[0] == '@') return false;
  const auto* mark = std::ranges::find_if(
      operand, [](char c) { return c == '"' || c == ' ' || c == '(' || c == '[' || c == '{'; });
  if (mark == operand.end()) return false;
  const char last = operand.back();
  return *mark == '"' || *mark == ' ' || (last != ')' && last != ']' && last != '}');
}

std::string_view spanning(std::string_view first, std::string_view last) {
  return {first.data(), static_cast<size_t>(last.data() + last.size() - first.data())};
}

// Joins pieces to the one before: constants to constants first, then to parameters, whose names are free
// text.
void joinSurplus(Items& items, size_t wanted) {
  for (const bool toParameters : {false, true}) {
    size_t surplus = items.size() - std::min(wanted, items.size());
    Items joined;
    bool lastAccepts = false;
    for (const std::string_view item : items) {
      const bool isConstant = referenceIn(item).empty();
      if (surplus > 0 && lastAccepts && isConstant) {
        joined.back() = spanning(joined.back(), item);
        --surplus;
        continue;
      }
      joined.push_back(item);
      lastAccepts = toParameters ? item.starts_with("%para") : isConstant;
    }
    items = std::move(joined);
  }
}

Items splitByCount(std::string_view list, size_t wanted) {
  Items best;
  for (const Quoting quoting : {Quoting::Nearest, Quoting::Paired, Quoting::Farthest, Quoting::None}) {
    Items items;
    if (!splitList(list, 0, quoting, items).balanced) continue;
    if (items.size() == wanted) return items;
    if (best.empty()) best = std::move(items);
  }
  if (best.empty()) {
    for (const std::string_view piece : split(list, ',')) best.push_back(trim(piece));
  }
  if (wanted > 0) joinSurplus(best, wanted);
  return best;
}

// Skips `$(owner):`, which marks a node as a copy of another graph's.
std::string_view withoutOwner(std::string_view text) {
  if (!text.starts_with("$(")) return text;
  const size_t closer = closerOf(text, 1, Quoting::None);
  return closer != kNowhere && text.substr(closer + 1).starts_with(':') ? text.substr(closer + 2) : text;
}

// Returns what follows ` = `.
std::string_view parseName(std::string_view text, Head& head) {
  if (!text.starts_with('%')) return text;
  head.name = text.substr(0, 1 + countDigits(text.substr(1)));
  text.remove_prefix(head.name.size());
  const size_t equals = text.starts_with('(') ? findAround(text, ") = ", ')') : findAround(text, " = ", '=');
  if (equals == kNowhere) return text.substr(text.size());
  if (text.starts_with('(')) {
    head.debugName = text.substr(1, equals - 1);
    return text.substr(equals + 4);
  }
  if (equals > 2) head.declaredType = withoutOwner(trim(text.substr(2, equals - 2)));
  return text.substr(equals + 3);
}

struct OperandList {
  size_t open = kNowhere;
  size_t closer = kNowhere;
};

// The first parenthesis need not open the operands: `$(@g:x)(…)`, `Op{(Tensor)}(…)`, `Tensor(…)(…)`,
// `Tensor(43)[2](…)`.
OperandList findOperands(std::string_view text, Items& operands) {
  bool bracketsPair = true;
  for (size_t at = nextOpener(text); at != kNowhere; at = nextOpener(text, at + 1)) {
    const char c = text[at];
    if (c != '(' || (at > 0 && text[at - 1] == '$')) {
      const size_t closer = bracketsPair ? closerOf(text, at) : kNowhere;
      bracketsPair = closer != kNowhere;
      if (bracketsPair) at = closer;
      if (!bracketsPair && c == '(') return {};
      continue;
    }
    operands.clear();
    const size_t closer = splitList(text, at + 1, Quoting::Nearest, operands).closer;
    const std::string_view rest = closer == kNowhere ? "" : text.substr(closer + 1);
    const bool shapeFollows = rest.starts_with('[') && text.substr(0, at) == "Tensor";
    if (!rest.starts_with('(') && !shapeFollows) return {at, closer};
    at = closer;
  }
  return {};
}

void collectNested(std::string_view operand, size_t depth, Items& names) {
  constexpr size_t kDeepestTuple = 8;
  if (const std::string_view name = referenceIn(operand); !name.empty()) return names.push_back(name);
  consume(operand, "SymInst");
  if (depth > kDeepestTuple || !(operand.starts_with('(') || operand.starts_with('['))) return;
  if (!contains(operand, "@") && !contains(operand, "%") && !contains(operand, "Graph::")) return;
  for (const std::string_view item : splitList(operand.substr(1), Quoting::Nearest)) {
    collectNested(item, depth + 1, names);
  }
}

}  // namespace

void Head::parse(std::string_view text, std::string_view typeLine) {
  name = debugName = declaredType = callee = tail = {};
  operands.clear();
  listsCallee = false;
  text = withoutOwner(parseName(trimLeft(text), *this));
  auto [open, closer] = findOperands(text, operands);
  hasCallee = open != kNowhere;
  complete = closer != kNowhere && text[closer] == ')' && isTail(text.substr(closer + 1));
  doubtful_ = hasCallee && (!complete || std::ranges::any_of(operands, mayBeMissplit));
  if (!hasCallee) return operands.clear();
  callee = text.substr(0, open);

  // Without a type line, an unclosed list is more likely cut short than oddly quoted.
  const bool mayBeCut = closer == kNowhere && typeLine.empty() && !contains(text, " #");
  if (doubtful_ && !mayBeCut && (!complete || !typeLine.empty())) {
    const size_t wanted = splitList(TypeLine::of(typeLine).inputs, Quoting::Types).size();
    const size_t last = complete && operands.size() == wanted ? kNowhere : lastParenthesis(text, open);
    if (last != kNowhere) {
      closer = last;
      operands = splitByCount(text.substr(open + 1, last - open - 1), wanted);
      complete = true;
    }
  }
  if (complete) {
    tail = text.substr(closer + 1);
  } else if (closer == kNowhere && !operands.empty()) {
    operands.pop_back();  // `%1` may be the start of `%12`
  }
  listsCallee = callee == "call" && !operands.empty() && referenceIn(operands[0]) == operands[0] &&
                !operands[0].empty();
  if (!listsCallee) return;
  callee = spanning(callee, operands[0]);
  operands.erase(operands.begin());
}

bool isWholeHead(std::string_view line) {
  Head head;
  head.parse(line, {});
  return head.complete && std::ranges::count(head.tail, '{') <= std::ranges::count(head.tail, '}');
}

Callee Callee::of(std::string_view text) {
  if (consume(text, "call(")) return {text.starts_with('@') ? Kind::Graph : Kind::Value, text};
  if (consume(text, "call ") || consume(text, "FuncGraph::") || consume(text, "Graph::")) {
    return {Kind::Graph, text};
  }
  Callee callee{text.empty() || text[0] == '%' || text[0] == '$' ? Kind::Value : Kind::Word, text};
  if (!text.ends_with(']')) return callee;
  for (size_t at = nextOpener(text); at != kNowhere; at = nextOpener(text, at)) {
    const size_t closer = closerOf(text, at);
    if (closer == kNowhere) break;
    if (closer + 1 == text.size() && at > 0) {
      callee.name = text.substr(0, at);
      callee.brackets = text.substr(at + 1, closer - at - 1);
    }
    at = closer;
  }
  return callee;
}

std::string_view referenceIn(std::string_view operand) {
  if (operand.size() < 2) return {};
  switch (operand[0]) {
    case '%':
      return operand.starts_with("%para") || countDigits(operand.substr(1)) + 1 == operand.size() ? operand
                                                                                                  : "";
    case '$':
      return operand[1] == '(' && operand.back() == ')' && contains(operand, ":") ? operand : "";
    case '@':
      return contains(operand, " ") ? "" : operand;
    case 'c':
      return operand.starts_with("call @") ? operand.substr(5) : "";
    default:
      return consume(operand, "FuncGraph::") || consume(operand, "Graph::") ? operand : "";
  }
}

void collectReferences(std::string_view operand, Items& names) { collectNested(operand, 0, names); }

void collectHinted(std::string_view hint, Items& names) {
  while (!hint.empty()) {
    const size_t end = std::min(hint.find_first_of("(),"), hint.size());
    std::string_view name = trim(hint.substr(0, end));
    if (name.starts_with("@@")) name.remove_prefix(1);
    const bool isWrapper = end < hint.size() && hint[end] == '(';
    if (!isWrapper && name.size() > 1 && !contains(name, " ")) names.push_back(name);
    hint.remove_prefix(std::min(end + 1, hint.size()));
  }
}

}  // namespace irnav::mindspore

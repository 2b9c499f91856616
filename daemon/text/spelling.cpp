#include "text/spelling.h"

#include <fmt/format.h>

#include "support/paths.h"
#include "support/text.h"

namespace irnav {
namespace {

constexpr size_t kLongestName = 56;

bool hasOtherDeviceType(const TypeDetails& type) {
  return type.shape && !type.deviceType.empty() && type.deviceType != type.element;
}

// It follows the stated type, if there is one: "⇒ (4, 40) inferred".
Phrase spellInferred(const TypeDetails& type) {
  if (!type.inferredShape) return {};
  return dimmed(type.shape ? "⇒" : "")
      .addWord({type.inferredElement == type.element ? "" : type.inferredElement, TokenKind::Type})
      .addWord({formatShape(*type.inferredShape), TokenKind::Changed})
      .addWord(dimmed("inferred"));
}

}  // namespace

TokenKind colourOf(NodeKind kind) {
  if (kind == NodeKind::Parameter) return TokenKind::Parameter;
  if (kind == NodeKind::Graph) return TokenKind::Function;
  return kind == NodeKind::Constant ? TokenKind::Constant : TokenKind::Variable;
}

Phrase spellOperation(const NodeInfo& node, Names names) {
  const std::string& callee = node.callee;
  const bool lookedUp = !callee.empty() && callee[0] != '@' && callee[0] != '%';
  const size_t longest = names == Names::Whole ? SIZE_MAX : kLongestName;
  Phrase phrase(shortened(lookedUp ? callee : node.op, longest), TokenKind::Function);
  if (!lookedUp)
    phrase.addWord({names == Names::Whole ? callee : shortGraphName(callee), TokenKind::Function});
  if (node.branch && callee.starts_with('%')) phrase.add(" (a branch)", TokenKind::Comment);
  if (!node.label.empty()) phrase.add(" ").add(shortened(node.label, longest), TokenKind::String);
  return phrase;
}

Phrase spellNode(const NodeInfo& node, Names names) {
  Phrase name(shortened(node.name, names == Names::Whole ? SIZE_MAX : kLongestName + 16),
              colourOf(node.kind));
  return name.add(name.empty() || node.op.empty() ? "" : " = ").add(spellOperation(node, names));
}

Phrase spellOperand(const Operand& operand) {
  if (operand.producer) return spellNode(operand).add(dimmed(" of ")).add(spellNode(*operand.producer));
  if (!operand.name.empty() || !operand.op.empty()) return spellNode(operand);
  Phrase phrase(shortened(operand.written, kLongestName), colourOf(operand.kind));
  return phrase.add(operand.meaning.empty() ? "" : " = ").add(operand.meaning, TokenKind::Type);
}

Phrase spellType(const TypeDetails& type) {
  Phrase phrase(shortened(type.element, 32), TokenKind::Type);
  phrase.addWord(spellShape(type.shape))
      .addWord(spellInferred(type))
      .addWord(warning(hasOtherDeviceType(type) ? "as " + type.deviceType : ""));
  return phrase.addWord({type.plainLayout ? "" : type.deviceFormat, TokenKind::Keyword});
}

Phrase spellWholeType(const TypeDetails& type, bool withUsualLayout) {
  Phrase phrase(shortened(!type.shape && type.containsTensor ? type.text : type.element, 100),
                TokenKind::Type);
  phrase.addWord(spellShape(type.shape))
      .addWord(spellInferred(type))
      .addWord({shortened(type.symbolic, 100), TokenKind::Number});
  const bool otherShape = type.deviceShape && !type.deviceShape->empty() && type.deviceShape != type.shape;
  const bool namesLayout = !type.deviceFormat.empty() && (withUsualLayout || !type.plainLayout);
  if (!namesLayout && !otherShape && !hasOtherDeviceType(type)) return phrase;
  phrase.addApart(dimmed("on device")).addWord(warning(hasOtherDeviceType(type) ? type.deviceType : ""));
  return phrase.addWord({type.deviceFormat, TokenKind::Keyword})
      .addWord(otherShape ? spellShape(type.deviceShape) : Phrase());
}

Phrase spellTypedNode(const NodeInfo& node) {
  return spellNode(node, Names::Whole).addApart(spellType(node.type));
}

Phrase spellChange(const ChangingNode& node) {
  if (!node.was) return {};
  const auto& [shape, type, format] = *node.was;
  return {plain("←").addWord(plain(type)).addWord(spellShape(shape)).addWord(plain(format)).text(),
          TokenKind::Changed};
}

Phrase spellSource(const std::optional<FrameInfo>& frame) {
  if (!frame) return {};
  Phrase phrase(fmt::format("{}:{}", baseName(frame->path), frame->line),
                frame->user ? TokenKind::Path : TokenKind::Comment);
  return phrase.add(warning(frame->shared ? "?" : ""));
}

Phrase spellAttribute(const Attribute& attribute, size_t longestValue) {
  return Phrase(shortened(attribute.key, 80), TokenKind::Property)
      .add(": ")
      .add(shortened(attribute.value, longestValue));
}

Phrase spellShape(const std::optional<Shape>& shape) {
  return {shape ? formatShape(*shape) : "", TokenKind::Number};
}

Phrase spellLine(const Place& place) {
  return Phrase(std::to_string(place.line), TokenKind::Path).alignRight();
}

Phrase spellCount(size_t count) { return Phrase(std::to_string(count), TokenKind::Number).alignRight(); }

Phrase spellRanks(const std::vector<int64_t>& ranks) {
  constexpr size_t kMostRuns = 8;
  std::vector<std::string> runs;
  for (size_t first = 0, end = 1; first < ranks.size(); first = end++) {
    while (end < ranks.size() && ranks[end] > ranks[end - 1] && ranks[end] - 1 == ranks[end - 1]) ++end;
    if (end - first == 2) --end;
    if (runs.size() == kMostRuns) {
      runs.push_back(fmt::format("… {} in all", ranks.size()));
      break;
    }
    runs.push_back(end - first == 1 ? std::to_string(ranks[first])
                                    : fmt::format("{}-{}", ranks[first], ranks[end - 1]));
  }
  return plain(ranks.size() == 1 ? "rank " : "ranks ").add(join(runs, ", "), TokenKind::Number);
}

Phrase spellMore(size_t count) { return dimmed(count == 0 ? "" : fmt::format("… {} more", count)); }

std::string shortGraphName(std::string_view name) {
  constexpr size_t kHead = 14;
  constexpr size_t kTail = 24;
  if (name.size() <= kHead + kTail + 4) return std::string(name);
  std::string_view tail = name.substr(name.size() - kTail);
  while (!tail.empty() && utf8Length(tail) == 0) tail.remove_prefix(1);
  return shortened(name, kHead).append(tail);
}

}  // namespace irnav

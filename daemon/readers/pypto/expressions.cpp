#include "readers/pypto/expressions.h"

#include <array>
#include <charconv>
#include <optional>
#include <span>

#include "support/text.h"

namespace irnav::pypto {
namespace {

using Tokens = std::span<const Json>;

// The operators in the order of their opcodes. Those from kCall on state how many operands they have.
constexpr std::array<std::string_view, 19> kOpcodes = {
    "+", "-", "!", "+", "-", "*", "/", "%", "==", "!=", "<", "<=", ">", ">=", "min", "max", "", "min", "max"};
constexpr int64_t kFirstBinary = 3;
constexpr int64_t kFirstFunction = 14;
constexpr int64_t kCall = 16;
constexpr size_t kDeepestExpression = 64;

const Json& takeToken(Tokens& tokens) {
  static const Json kMissing;
  if (tokens.empty()) return kMissing;
  const Json& token = tokens.front();
  tokens = tokens.subspan(1);
  return token;
}

// Negative numbers are written as their unsigned 64 bits.
std::string signedText(const std::string& number) {
  uint64_t bits = 0;
  const auto [end, error] = std::from_chars(number.data(), number.data() + number.size(), bits);
  return error == std::errc() ? std::to_string(static_cast<int64_t>(bits)) : number;
}

std::optional<std::string> takeExpression(Tokens& tokens, size_t depth, bool needsBrackets) {
  const int64_t kind = takeToken(tokens).integer().value_or(-1);
  const Json& value = takeToken(tokens);
  if (value.text.empty() || depth > kDeepestExpression) return std::nullopt;
  if (kind == 0) return signedText(value.text);
  if (kind == 1) return printable(value.text);
  const int64_t opcode = value.integer().value_or(-1);
  if (kind != 2 || opcode < 0 || opcode >= std::ssize(kOpcodes)) return std::nullopt;

  int64_t count = opcode < kFirstBinary ? 1 : 2;
  if (opcode >= kCall) count = takeToken(tokens).integer().value_or(0);
  std::vector<std::string> operands;
  while (std::ssize(operands) < count) {
    auto operand = takeExpression(tokens, depth + 1, opcode < kFirstFunction);
    if (!operand) return std::nullopt;
    operands.push_back(std::move(*operand));
  }
  if (operands.empty()) return std::nullopt;
  std::string name(kOpcodes[opcode]);
  if (opcode < kFirstBinary) return name + operands[0];
  if (opcode < kFirstFunction) {
    const std::string text = join(operands, " " + name + " ");
    return needsBrackets ? "(" + text + ")" : text;
  }
  if (opcode == kCall) {
    name = operands[0];
    operands.erase(operands.begin());
  }
  return name + "(" + join(operands, ", ") + ")";
}

}  // namespace

std::string expressionsText(const Json& axes) {
  if (axes.kind != Json::Kind::List) return axes.compact();
  std::vector<std::string> texts;
  for (const Json& axis : axes.items) {
    Tokens tokens = axis.items;
    const auto text = takeExpression(tokens, 0, false);
    texts.push_back(text && tokens.empty() ? *text : axis.compact());
  }
  return "[" + join(texts, ", ") + "]";
}

}  // namespace irnav::pypto

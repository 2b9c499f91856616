// The words for evidence and for differences.
#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "support/text.h"
#include "text/words.h"

namespace irnav {
namespace {

constexpr size_t kLongestValue = 60;

std::string shown(std::string_view text) { return text.empty() ? "none" : shortened(text, kLongestValue); }

std::string arrow(std::string_view what, std::string_view before, std::string_view after) {
  // Long values often differ only near their end.
  size_t common = std::ranges::mismatch(before, after).in1 - before.begin();
  if (std::max(before.size(), after.size()) <= kLongestValue || common < kLongestValue / 2) {
    return fmt::format("{} {} → {}", what, shown(before), shown(after));
  }
  common -= kLongestValue / 4;
  while (common > 0 && utf8Length(before.substr(common)) == 0) --common;
  return fmt::format("{} …{} → …{}", what, shown(before.substr(common)), shown(after.substr(common)));
}

std::string phraseFor(const Difference& difference) {
  using Kind = Difference::Kind;
  const std::string& before = difference.before;
  const std::string after = (difference.onlyNameIsSame ? "another " : "") + difference.after;
  switch (difference.kind) {
    case Kind::Operator:
      return arrow("operator", before.empty() ? "parameter" : before, after.empty() ? "parameter" : after);
    case Kind::Callee:
      return arrow("callee", before, after);
    case Kind::Operand:
      return arrow(fmt::format("operand {}:", difference.number), before, after);
    case Kind::MoreOperands:
      return counted(difference.number, "more operand");
    case Kind::Successor:
      return arrow("leads to", before, after);
    case Kind::Shape:
      return arrow("shape", before, after);
    case Kind::Type:
      return arrow("type", before, after);
    case Kind::DeviceFormat:
      return arrow("device format", before, after);
    case Kind::Attribute:
      return arrow(difference.key, before, after);
    case Kind::AttributeAdded:
      return "+" + shown(after);
    case Kind::AttributeRemoved:
      return "-" + shown(before);
    case Kind::Region:
      return arrow("moved:", before, after);
  }
  return {};
}

}  // namespace

std::string_view describe(Evidence evidence) {
  switch (evidence) {
    case Evidence::Identical:
      return "identical text";
    case Evidence::Position:
      return "same place in the same graph";
    case Evidence::Id:
      return "same id";
    case Evidence::Name:
      return "same name";
    case Evidence::Serial:
      return "same serial in its name";
    case Evidence::GradientId:
      return "same operator and type in the gradient of the same node";
    case Evidence::Operands:
      return "same operator on the same operands";
    case Evidence::Source:
      return "the only one with this operator, source line and type";
    case Evidence::User:
      return "same operand of the same user";
    case Evidence::Graph:
      return "same part of the same subgraph";
    case Evidence::Neighbour:
      return "the only such user of the same operand";
    case Evidence::Structure:
      return "the only one computed in this way";
    case Evidence::Contents:
      return "holds the same nodes";
    case Evidence::Duplicate:
      return "computes the same value";
    case Evidence::Leftover:
      return "the only one left with this operator and type";
    case Evidence::Inlined:
      return "has its value after inlining";
    case Evidence::Slot:
      return "another operator in the same place, with the same type";
    case Evidence::Location:
      return "takes its place, at the same location";
    case Evidence::Flow:
      return "takes its place in the data flow";
    case Evidence::Part:
      return "part of the same rewrite";
    case Evidence::Order:
      return "look-alikes, paired in order";
  }
  return {};
}

std::vector<std::string_view> namesOf(Changes changes) {
  constexpr std::array kNames = {"operator",      "operands",   "shape", "type",
                                 "device format", "attributes", "region"};
  std::vector<std::string_view> result;
  for (size_t at = 0; at < kNames.size(); ++at) {
    if (changes.has(static_cast<Change>(at))) result.emplace_back(kNames[at]);
  }
  return result;
}

std::vector<std::string> spellOut(const std::vector<Difference>& differences) {
  std::vector<std::string> phrases;
  std::ranges::transform(differences, std::back_inserter(phrases), phraseFor);
  return phrases;
}

}  // namespace irnav

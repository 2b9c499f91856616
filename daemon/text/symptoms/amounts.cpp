#include "text/symptoms/amounts.h"

#include <fmt/format.h>

#include <array>
#include <numeric>

#include "support/text.h"
#include "text/frames.h"
#include "text/spelling.h"

namespace irnav {

std::string humanTime(double microseconds) {
  if (microseconds < 999.5) return fmt::format("{:.0f} µs", microseconds);
  if (microseconds < 999'950) return fmt::format("{:.1f} ms", microseconds / 1e3);
  return fmt::format("{:.2f} s", microseconds / 1e6);
}

std::string percentOf(double part, double whole) {
  const double percent = whole > 0 ? 100 * part / whole : 0;
  return percent > 0 && percent < 0.5 ? "<1%" : fmt::format("{:.0f}%", percent);
}

std::string_view nameOf(Phase phase) {
  constexpr std::array kNames = {"", "forward", "recomputed", "backward", "update"};
  return kNames[static_cast<size_t>(phase)];
}

Phrase spellTime(double microseconds) {
  return Phrase(humanTime(microseconds), TokenKind::Number).alignRight();
}

Phrase spellBytes(double bytes) {
  return Phrase(humanBytes(static_cast<uint64_t>(bytes)), TokenKind::Number).alignRight();
}

Phrase spellPercent(double part, double whole) { return dimmed(percentOf(part, whole)).alignRight(); }

Phrase spellKernel(const RanKernel& kernel) {
  if (kernel.phase != Phase::Unknown) return spellNode(kernel);
  const std::string_view name = kernel.scope;
  const size_t last = name.rfind('/');
  const size_t before = last == 0 || last == std::string_view::npos ? last : name.rfind('/', last - 1);
  return {shortened(name.substr(before + 1), 60), TokenKind::Function};
}

Phrase spellCell(const std::optional<std::string>& cell) {
  return {shortened(cell.value_or(""), 48), TokenKind::Namespace};
}

Phrase spellPhase(Phase phase) { return dimmed(phase == Phase::Forward ? "" : nameOf(phase)); }

void ShareTable::write(std::string_view title, std::span<const CostShare> shares, Page& page) const {
  if (std::ranges::none_of(shares, [](const CostShare& share) { return share.source || share.cell; })) return;
  if (shares.size() == 1 && shares[0].cell == "" && mostRows != SIZE_MAX) return;
  std::vector<size_t> shown(shares.size());
  std::iota(shown.begin(), shown.end(), 0);
  std::ranges::stable_sort(shown, std::greater(), [&](size_t at) { return shares[at].amount; });
  shown.resize(std::min(shown.size(), mostRows));
  std::ranges::sort(shown);
  std::vector<size_t> depths;
  depths.reserve(shown.size());
  for (const size_t at : shown) depths.push_back(shares[at].depth);
  const std::vector<std::string> rails = treeRails(depths);

  page.paragraph().add(heading(title));
  Table table;
  const auto ifSplit = [&](const Phrase& cell) { return splitsPasses ? cell : Phrase(); };
  if (splitsPasses) table.row({}, {{}, {}, dimmed("forward").alignRight(), dimmed("backward").alignRight()});
  for (size_t row = 0; row < shown.size(); ++row) {
    const CostShare& share = shares[shown[row]];
    const auto part = [&](double amount) { return ifSplit(amount > 0 ? spell(amount) : Phrase()); };
    Phrase name = share.source ? spellSource(share.source) : dimmed("no line");
    if (share.depth > 0) {
      name = dimmed(rails[row]).add(spellCell(share.cell));
      if (name.empty()) name = dimmed(share.cell ? "the top Cell" : "outside it, or not known");
    }
    const Place line = share.source ? targetOf(*share.source) : Place();
    table.row(line.path.empty() ? share.largest : line,
              {spell(share.amount), spellPercent(share.amount, whole), part(share.forward),
               part(share.backward), name, plain(share.source ? shortened(share.source->text, 56) : "")});
  }
  if (shown.size() < shares.size()) table.remark(4, spellMore(shares.size() - shown.size()));
  table.writeTo(page, 2);
}

}  // namespace irnav

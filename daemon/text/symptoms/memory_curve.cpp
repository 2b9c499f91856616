#include "text/symptoms/memory_curve.h"

#include <fmt/format.h>

#include <array>
#include <cmath>

#include "support/text.h"
#include "text/spelling.h"
#include "text/symptoms/amounts.h"

namespace irnav {
namespace {

// The heights of that many columns, from 0 to 1.
std::vector<double> columnHeights(const MemoryReport& report, size_t columns) {
  const std::vector<int64_t>& curve = report.curve;
  std::vector<double> heights(columns);
  for (size_t column = 0; column < columns; ++column) {
    const size_t first = column * curve.size() / columns;
    const size_t end = std::max(first + 1, (column + 1) * curve.size() / columns);
    const int64_t highest = std::ranges::max(std::span(curve).subspan(first, end - first));
    heights[column] = static_cast<double>(highest) / static_cast<double>(std::max<int64_t>(report.peak, 1));
  }
  return heights;
}

size_t columnOfKernel(const MemoryReport& report, size_t kernel, size_t columns) {
  return ((kernel + 1) * columns - 1) / report.curve.size();
}

std::string xmlText(std::string_view text) {
  std::string escaped;
  for (const char c : printable(text))
    escaped += c == '&' ? "&amp;" : c == '<' ? "&lt;" : c == '>' ? "&gt;" : std::string(1, c);
  return escaped;
}

}  // namespace

void writeCurve(const MemoryReport& report, Page& page) {
  constexpr size_t kWidest = 64;
  constexpr int kRows = 5;
  constexpr size_t kMargin = 11;
  constexpr std::array kBlocks = {" ", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
  constexpr int kSteps = kBlocks.size() - 1;
  const size_t kernels = report.curve.size();
  const size_t columns = kernels < kWidest ? kernels * std::min<size_t>(kWidest / kernels, 4) : kWidest;
  const std::vector<double> heights = columnHeights(report, columns);
  const size_t peak = columnOfKernel(report, report.position, columns);
  const size_t turn = report.backwardStart ? columnOfKernel(report, *report.backwardStart, columns) : columns;
  for (int row = kRows - 1; row >= 0; --row) {
    const std::string label = row == kRows - 1 ? humanBytes(report.peak) : row == 0 ? "0" : "";
    Phrase& line = row == kRows - 1 ? page.paragraph(report.node.value_or(RanKernel())) : page.line();
    line.add(dimmed(fmt::format("{:>{}} {}", label, kMargin - 2, label.empty() ? "│" : "┤")));
    size_t blanks = 0;
    for (size_t column = 0; column < columns; ++column) {
      const int steps = static_cast<int>(std::ceil(heights[column] * kRows * kSteps)) - row * kSteps;
      if (steps <= 0) {
        ++blanks;
        continue;
      }
      const TokenKind pass = column < turn ? TokenKind::Number : TokenKind::Namespace;
      line.add(std::string(std::exchange(blanks, 0), ' '));
      line.add(kBlocks[std::min(steps, kSteps)], column == peak ? TokenKind::Error : pass);
    }
  }
  std::string axis;
  for (size_t column = 0; column < columns; ++column)
    axis += column == peak ? "▲" : column == turn ? "┬" : "─";
  page.line().padTo(kMargin - 1).add(dimmed("└" + axis));
  Phrase& below = page.line().padTo(kMargin);
  if (!report.backwardStart) {
    below.add(dimmed(counted(kernels, "kernel") + ", in the order they run"));
    return;
  }
  if (turn > std::string_view("forward").size()) below.add(dimmed("forward")).padTo(kMargin + turn);
  below.add(std::string(kMargin + turn - below.width(), ' ')).add(dimmed("backward"));
}

void writeCurveAsSvg(const MemoryReport& report, Page& page) {
  constexpr double kLeft = 80;
  constexpr double kTop = 56;
  constexpr double kWidth = 780;
  constexpr double kHeight = 260;
  constexpr double kBottom = kTop + kHeight;
  constexpr size_t kMostColumns = 1560;
  constexpr size_t kMostLines = 5;
  const auto xOf = [&](double part, size_t whole) {
    return kLeft + kWidth * part / static_cast<double>(whole);
  };
  const auto text = [&](double x, double y, std::string_view anchor, std::string_view words) {
    page.line().add(fmt::format(R"(<text x="{:.1f}" y="{:.1f}" text-anchor="{}">{}</text>)", x, y, anchor,
                                xmlText(words)));
  };
  const auto rule = [&](double x1, double y1, double x2, double y2, std::string_view colour) {
    page.line().add(
        fmt::format(R"(<path d="M{:.1f} {:.1f}L{:.1f} {:.1f}" stroke="{}"/>)", x1, y1, x2, y2, colour));
  };
  const size_t kernels = report.curve.size();
  const auto lines = std::span(report.lines).first(std::min(report.lines.size(), kMostLines));
  page.line().add(
      fmt::format(R"(<svg xmlns="http://www.w3.org/2000/svg" width="900" height="{0}" viewBox="0 0 900 {0}" )"
                  R"(font-family="sans-serif" font-size="13">)",
                  380 + 20 * lines.size()));
  page.line().add(R"(<rect width="100%" height="100%" fill="white"/>)");
  const RanKernel node = report.node.value_or(RanKernel());
  text(kLeft, 30, "start",
       fmt::format("{} {} at {}", report.estimated ? "Estimated peak" : "Peak", humanBytes(report.peak),
                   spellKernel(node).addWord(spellSource(node.source)).text()));
  for (const double part : {0.0, 0.25, 0.5, 0.75, 1.0}) {
    rule(kLeft, kBottom - part * kHeight, kLeft + kWidth, kBottom - part * kHeight, "#dddddd");
    text(kLeft - 8, kBottom - part * kHeight + 4, "end",
         part > 0 ? humanBytes(static_cast<uint64_t>(part * static_cast<double>(report.peak))) : "0");
  }
  const std::vector<double> heights = columnHeights(report, std::min(kernels, kMostColumns));
  page.line().add(
      fmt::format(R"(<path fill="#9ecae1" fill-opacity="0.8" stroke="#3182bd" d="M{} {})", kLeft, kBottom));
  for (size_t at = 0; at < heights.size(); ++at) {
    page.lastLine().add(fmt::format("V{:.1f}H{:.1f}", kBottom - heights[at] * kHeight,
                                    xOf(static_cast<double>(at + 1), heights.size())));
  }
  page.lastLine().add(fmt::format(R"(V{}Z"/>)", kBottom));
  const double peak = xOf(report.position + 0.5, kernels);
  rule(peak, kTop - 12, peak, kBottom, "#d62728");
  text(kLeft + kWidth, kBottom + 18, "end", counted(kernels, "kernel"));
  if (report.backwardStart) {
    const double turn = xOf(*report.backwardStart, kernels);
    rule(turn, kTop, turn, kBottom + 22, "#555555");
    text(turn - 6, kBottom + 18, "end", "forward");
    text(turn + 6, kBottom + 18, "start", "backward");
  }
  double y = kBottom + 30;
  for (const CostShare& line : lines) {
    y += 20;
    text(kLeft + 50, y, "end", spellBytes(line.amount).text());
    text(kLeft + 66, y, "start",
         line.source ? spellSource(line.source).text() + ": " + shortened(line.source->text, 90) : "no line");
  }
  page.line().add("</svg>");
}

}  // namespace irnav

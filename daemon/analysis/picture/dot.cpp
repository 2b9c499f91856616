#include <fmt/format.h>

#include <utility>

#include "analysis/picture/picture.h"
#include "support/text.h"

namespace irnav {
namespace {

using Kind = Picture::Box::Kind;

constexpr size_t kLongestLine = 120;

// Graphviz expands \N and its like, and entities, even between quotes.
std::string quoted(const std::vector<std::string>& lines) {
  std::string text = "\"";
  for (const std::string& line : lines) {
    if (text.size() > 1) text += "\\n";
    std::string shown = printable(shortened(line, kLongestLine));
    for (const std::string_view notXml : {"\xEF\xBF\xBE", "\xEF\xBF\xBF"}) {
      for (size_t at = 0; (at = shown.find(notXml, at)) != std::string::npos;)
        shown.replace(at, 3, "\xEF\xBF\xBD");
    }
    for (const char c : shown) {
      if (c == '"' || c == '\\') text += '\\';
      text += c;
      if (c == '&') text += "amp;";
    }
  }
  return text + '"';
}

// With a diff, colour means the diff alone.
std::string_view fillOf(const Picture::Box& box, bool marked) {
  if (box.mark == Mark::Added) return "#b7ebc0";
  if (box.mark == Mark::Changed) return "#ffe08a";
  if (box.mark == Mark::Removed) return "#ffc9c9";
  if (marked) return "#ffffff";
  if (box.kind == Kind::Conversion) return "#fff0d4";
  if (box.kind == Kind::Collective) return "#eadcff";
  if (box.kind == Kind::Input) return "#d8f3ee";
  return box.kind == Kind::Weight || box.kind == Kind::Plumbing ? "#f1f3f5" : "#e3efff";
}

std::string boxLine(const Picture::Box& box, size_t index, bool marked) {
  std::string text =
      fmt::format("n{} [label={}, fillcolor=\"{}\"", index, quoted(box.lines), fillOf(box, marked));
  if (box.kind == Kind::Input || box.kind == Kind::Weight) text += ", style=filled";
  if (box.kind == Kind::Group) text += ", shape=box3d, style=filled";
  if (box.mark == Mark::Removed) text += ", style=\"rounded,filled,dashed\"";
  if (box.focus) text += ", color=\"#c92a2a\", penwidth=2.5";
  return text + "];\n";
}

}  // namespace

std::string toDot(const Picture& picture) {
  bool marked = false;
  for (const Picture::Box& box : picture.boxes) marked = marked || box.mark != Mark::None;

  // Frames come after their parents, so going backwards closes each before its parent needs it.
  std::vector<std::string> contents(picture.frames.size() + 1);
  const auto inside = [&](uint32_t frame) -> std::string& {
    return contents[frame == kNone ? 0 : frame + 1];
  };
  for (size_t at = 0; at < picture.boxes.size(); ++at) {
    inside(picture.boxes[at].frame) += "  " + boxLine(picture.boxes[at], at, marked);
  }
  for (auto frame = static_cast<uint32_t>(picture.frames.size()); frame-- > 0;) {
    inside(picture.frames[frame].parent) += fmt::format(
        "  subgraph cluster{} {{\n  label={}; labeljust=l; fontsize=11; style=rounded; "
        "color=\"#adb5bd\";\n{}  }}\n",
        frame, quoted({picture.frames[frame].title}), std::exchange(inside(frame), {}));
  }

  std::string text = fmt::format(
      "digraph irnav {{\n"
      "  graph [label={}, labelloc=t, fontname=\"sans-serif\", fontsize=13, ranksep=0.25, nodesep=0.3, "
      "newrank=true, nslimit=4, mclimit=0.5];\n"
      "  node [shape=box, style=\"rounded,filled\", color=\"#495057\", fontname=\"sans-serif\", "
      "fontsize=11];\n"
      "  edge [color=\"#868e96\", fontcolor=\"#1864ab\", fontname=\"sans-serif\", fontsize=10, "
      "arrowsize=0.7];\n{}",
      quoted(picture.caption), contents[0]);
  for (const Picture::Arrow& arrow : picture.arrows) {
    text += fmt::format("  n{} -> n{}", arrow.from, arrow.to);
    std::vector<std::string> options;
    if (!arrow.label.empty()) options.push_back("label=" + quoted({" " + arrow.label}));
    if (arrow.indirect) options.emplace_back("style=dashed");
    text += options.empty() ? ";\n" : " [" + join(options, ", ") + "];\n";
  }
  return text + "}\n";
}

}  // namespace irnav

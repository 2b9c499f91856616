#include "service/debugging/frames.h"

#include <algorithm>

#include "support/text.h"

namespace irnav {
namespace {

constexpr size_t kLongestQuote = 160;
constexpr std::string_view kSharedDoubt =
    "this code is used in several places; the line may be another use's";

std::string_view originOf(Stack::Kind kind) {
  if (kind == Stack::Kind::Own) return "own";
  return kind == Stack::Kind::Merged ? "merged" : "forward";
}

Value placeOf(const Value& frame) { return frame["found"].flag() ? frame : Value(); }

Cell placeCell(const Value& frame, const Page& page) {
  std::string_view path = page.shortPath(frame["path"].string());
  for (const std::string_view packages : {"-packages/", "-packages\\"}) {
    const size_t at = path.rfind(packages);
    if (at != std::string_view::npos && !frame["found"].flag()) path.remove_prefix(at + packages.size());
  }
  std::string place = shortened(path, 200) + ":" + std::to_string(frame["line"].integer());
  if (frame.has("end_column")) place += ":" + std::to_string(frame["column"].integer());
  return {place, frame["user"].flag() ? TokenKind::Path : TokenKind::Comment};
}

Cell doubtsAbout(const Value& frame) {
  Cell doubts;
  if (frame["shared"].flag() && frame["user"].flag()) doubts.add(kSharedDoubt, TokenKind::Warning);
  if (frame["edited"].flag()) doubts.addApart({"the file was edited after the dump", TokenKind::Warning});
  return doubts;
}

}  // namespace

Value framesValue(const OpenStage& stage, NodeId node, SourceFiles& files, bool allStacks) {
  constexpr size_t kMostFrames = 10000;
  const Traits& traits = stage.traits();
  auto stacks = traits.stacksOf(node);
  if (!allStacks && !stacks.empty()) stacks = stacks.first(1);
  Value frames = Value::list();
  size_t omitted = 0;
  for (size_t at = 0; at < stacks.size(); ++at) {
    for (const uint32_t frame : stacks[at].frames) {
      if (frames.size() >= kMostFrames) {
        ++omitted;
        continue;
      }
      frames.push(
          files.resolve(traits.frames[frame]).set("stack", at).set("origin", originOf(stacks[at].kind)));
    }
  }
  if (omitted > 0) frames.mutableItems().back().set("omitted", omitted);
  return frames;
}

Value nearestUserFrame(const Value& frames) {
  const auto own =
      std::ranges::find_if(frames.items(), [](const Value& frame) { return frame["user"].flag(); });
  return own == frames.items().end() ? frames.at(0) : *own;
}

void renderQuotedFrame(const Value& frame, const std::string& indent, Page& page) {
  placeCell(frame, page).addApart(doubtsAbout(frame)).writeTo(page);
  const std::string text = shortened(frame["text"].string(), kLongestQuote);
  if (text.empty()) return;
  page.line(placeOf(frame)).add(indent).add(text);
  const int64_t from = frame["column"].integer() - 1 - frame["indent"].integer();
  const bool oneLine = frame["end_line"] == frame["line"];
  const int64_t length = frame["end_column"].integer() - frame["column"].integer();
  if (!oneLine || from < 0 || length <= 0 || static_cast<size_t>(from + length) > text.size()) return;
  const auto width = [&](int64_t begin, int64_t bytes) {
    return displayWidth(printable(text.substr(begin, bytes)));
  };
  page.line(placeOf(frame)).add(indent + std::string(width(0, from), ' '));
  page.add("^" + std::string(std::max<size_t>(width(from, length), 1) - 1, '~'), TokenKind::Error);
}

Table framesTable(const Value& frames, bool foldLibraries, const Page& page) {
  Table table;
  const Value::List& all = frames.items();
  for (size_t at = 0; at < all.size(); ++at) {
    const Value& frame = all[at];
    const bool opensStack = at == 0 || frame["stack"] != all[at - 1]["stack"];
    if (opensStack && frame["origin"].string() == "forward") {
      table.remark(0, {"of the forward node:", TokenKind::Heading});
    } else if (opensStack && at > 0) {
      table.remark(0, {"of a node that was merged into this one:", TokenKind::Heading});
    }
    size_t run = 0;
    while (foldLibraries && !opensStack && at + run < all.size() && !all[at + run]["user"].flag()) ++run;
    if (run > 1) {
      table.remark(0, dimmed("… " + counted(run, "library frame")));
      at += run - 1;
      continue;
    }
    const TokenKind kind = frame["user"].flag() ? TokenKind::Plain : TokenKind::Comment;
    table.row(placeOf(frame),
              {placeCell(frame, page), {shortened(frame["text"].string(), kLongestQuote), kind}});
    if (const Cell doubts = doubtsAbout(frame); !doubts.empty()) table.remark(1, doubts);
    if (frame.has("omitted"))
      table.remark(0, dimmed("… " + counted(frame["omitted"].integer(), "more frame")));
  }
  return table;
}

}  // namespace irnav

#include "text/frames.h"

#include <fmt/format.h>

#include "support/paths.h"
#include "support/text.h"
#include "text/answers.h"

namespace irnav {
namespace {

constexpr size_t kLongestQuote = 160;

Phrase framePlace(const FrameInfo& frame, const Page& page) {
  const std::string_view path = page.shortPath(frame.path);
  std::string place =
      fmt::format("{}:{}", shortened(frame.found == true ? path : pathInPackage(path), 200), frame.line);
  if (frame.endColumn) place += fmt::format(":{}", frame.column);
  return {place, frame.user ? TokenKind::Path : TokenKind::Comment};
}

Phrase doubtsAbout(const FrameInfo& frame) {
  const bool isLent = frame.shared && frame.user;
  return warning(isLent ? "this code is used in several places; the line may be another use's" : "")
      .addApart(warning(frame.edited ? "the file was edited after the dump" : ""));
}

std::string_view stackTitle(const FrameInfo& frame, size_t position) {
  if (frame.origin == FrameOrigin::Forward) return "of the forward node:";
  if (frame.origin == FrameOrigin::Served) return "of the node that this one serves:";
  if (frame.origin == FrameOrigin::Fused) return "of a node in this fused kernel:";
  return position > 0 ? "of another node that this one stands for:" : "";
}

}  // namespace

Place targetOf(const FrameInfo& frame) { return frame.found == true ? Place(frame) : Place(); }

void writeQuotedFrame(const FrameInfo& frame, Page& page) {
  page.lastLine().add(framePlace(frame, page).addApart(doubtsAbout(frame)));
  const std::string text = shortened(frame.text, kLongestQuote);
  if (text.empty()) return;
  page.line(targetOf(frame)).add("  ").add(text);
  const size_t skipped = frame.indent.value_or(0) + 1;
  const size_t end = frame.endColumn.value_or(0);
  if (frame.endLine != frame.line || frame.column < skipped || end <= frame.column ||
      end - skipped > text.size())
    return;
  const size_t before = plain(text.substr(0, frame.column - skipped)).width();
  const size_t width = plain(text.substr(frame.column - skipped, end - frame.column)).width();
  page.line(targetOf(frame))
      .padTo(2 + before)
      .add("^" + std::string(std::max<size_t>(width, 1) - 1, '~'), TokenKind::Error);
}

Table framesTable(const Listing<FrameInfo>& frames, bool foldLibraries, const Page& page) {
  Table table;
  for (size_t at = 0; at < frames.size(); ++at) {
    const FrameInfo& frame = frames[at];
    const bool opensStack = at == 0 || frame.stack != frames[at - 1].stack;
    if (opensStack && !stackTitle(frame, at).empty()) table.remark(0, heading(stackTitle(frame, at)));
    size_t run = 0;
    while (foldLibraries && !opensStack && at + run < frames.size() && !frames[at + run].user) ++run;
    if (run > 1) {
      table.remark(0, dimmed("… " + counted(run, "library frame")));
      at += run - 1;
      continue;
    }
    const TokenKind kind = frame.user ? TokenKind::Plain : TokenKind::Comment;
    table.row(targetOf(frame), {framePlace(frame, page), {shortened(frame.text, kLongestQuote), kind}});
    if (const Phrase doubts = doubtsAbout(frame); !doubts.empty()) table.remark(1, doubts);
  }
  if (frames.omitted > 0) table.remark(0, dimmed("… " + counted(frames.omitted, "more frame")));
  return table;
}

void writeText(const Listing<FrameInfo>& frames, Page& page) {
  framesTable(frames, false, page).writeTo(page);
}

}  // namespace irnav

#include "queries/tokens.h"

#include "analysis/viewing/positions.h"

namespace irnav {
namespace {

constexpr uint32_t kLinesAtOnce = 2000;

void addTokens(const OpenStage& stage, uint32_t first, uint32_t last, std::vector<Token>& tokens) {
  const uint32_t farthest = first - std::min(first - 1, kLinesAtOnce);
  const uint32_t start = std::max(statementStart(stage.dump(), first), farthest);
  for (const Token& token : stage.reader().colour(stage.lines(start, last))) {
    const uint32_t line = start + token.line - 1;
    if (line < first) continue;
    const LineColumn place = stage.filePlace({line, token.column});
    tokens.push_back(
        {place.line, place.column, stage.fileLength({line, token.column}, token.length), token.kind});
  }
}

}  // namespace

Listing<Token> query::tokens(Request& request, const ExcerptArguments& arguments) {
  request.ignoreGaps();
  Listing<Token> found;
  forEachExcerpt(request, arguments, [&](const Excerpt& excerpt) {
    for (uint32_t first = excerpt.first; first <= excerpt.last; first += kLinesAtOnce) {
      if (found.size() > limits::kResultItems) return;
      request.task.checkpoint();
      addTokens(excerpt.stage, first, std::min(excerpt.last, first + kLinesAtOnce - 1), found);
    }
  });
  return request.capped(std::move(found));
}

}  // namespace irnav

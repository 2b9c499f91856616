// The text of each answer. protocol/ picks the overload that fits a query's answer, and passes the arguments
// too where the overload takes them. The types are only named here, so that a change to one query does not
// compile the text of all the others again.
#pragma once

#include "queries/common/answers.h"
#include "queries/common/lazy_list.h"
#include "text/page.h"

namespace irnav {

void writeText(const Listing<Location>& locations, Page& page);
void writeText(const Listing<struct NameUse>& uses, Page& page);
void writeText(const struct IndexSummary& index, Page& page);
void writeText(const struct CheckReport& report, Page& page);
void writeText(const struct Outline& outline, Page& page);
void writeText(const Listing<struct Token>& tokens, const struct ExcerptArguments& arguments, Page& page);
void writeText(const Listing<struct ShownRow>& rows, const struct ShowArguments& arguments, Page& page);

void writeText(const Listing<struct MatchInfo>& matches, Page& page);
void writeText(const Listing<struct Counterpart>& matches, Page& page);
void writeText(const std::vector<struct HistoryRow>& rows, Page& page);
void writeText(const std::vector<StageInfo>& stages, Page& page);
void writeText(const std::vector<struct StageRow>& rows, Page& page);
void writeText(const struct StageDiff& diff, Page& page);
void writeText(const struct RunDiff& diff, Page& page);

void writeText(const struct Description& node, const struct DescribeArguments& arguments, Page& page);
void writeText(const struct Explanation& failure, const struct ExplainArguments& arguments, Page& page);
void writeText(const LazyList<struct TraceRow>& steps, const struct TraceArguments& arguments, Page& page);
void writeText(const struct Calls& calls, Page& page);
void writeText(const Listing<FrameInfo>& frames, Page& page);
void writeText(const struct FoundNodes& nodes, Page& page);
void writeText(const Listing<struct OpCount>& rows, const struct OpsArguments& arguments, Page& page);
void writeText(const Listing<struct ScopeRow>& rows, Page& page);
void writeText(const struct CommReport& report, const struct CommArguments& arguments, Page& page);
void writeText(const struct Shapes& shapes, Page& page);
void writeText(const struct Verdict& verdict, Page& page);
void writeText(const struct NonfiniteReport& report, Page& page);
void writeText(const struct DivergeReport& report, Page& page);
void writeText(const struct GraphPicture& picture, Page& page);

void writeText(const struct Overview& overview, Page& page);
void writeText(const struct MemoryReport& report, const struct MemoryArguments& arguments, Page& page);
void writeText(const struct KernelProfile& profile, const struct ProfileArguments& arguments, Page& page);
void writeText(const struct SharedProfile& profile, const struct ProfileArguments& arguments, Page& page);
void writeText(const std::vector<struct CompilationRow>& rows, Page& page);
void writeText(const std::vector<struct Annotation>& lines, Page& page);

// These texts are also part of an answer's wire form.

// "+18 Cast, -2 Load"
std::string summaryOf(const StageDiff& diff);
// What a row of `show` adds to its statement: "Float32 (4, 84)  fc2-Dense  train.py:26".
std::string hintOf(const ShownRow& row);
// The same in pieces, each with the column that it goes before. One without a column ends the line.
struct InlayHint {
  std::string text;
  std::optional<size_t> column = {};
};
std::vector<InlayHint> inlaysOf(const ShownRow& row);
// Sentences that say what a statement's types, shapes and layouts mean, where that is not obvious.
std::vector<std::string> notesOn(const Details& details);

}  // namespace irnav

#include "text/findings.h"

#include <fmt/format.h>

#include "support/text.h"
#include "text/spelling.h"
#include "text/table.h"

namespace irnav {
namespace {

constexpr size_t kEvidenceIndent = 2;

std::string misfitMessage(const std::string& op, const Misfit& misfit) {
  const std::string left = formatShape(misfit.left);
  const std::string right = formatShape(misfit.right);
  const std::string sizes = fmt::format("{} against {}", misfit.leftSize, misfit.rightSize);
  switch (misfit.kind) {
    case Misfit::Kind::Contraction:
      return fmt::format("{} cannot multiply {} by {}: it sums over {}", op, left, right, sizes);
    case Misfit::Kind::Broadcast:
      return fmt::format("{} cannot broadcast {} with {}: {}", op, left, right, sizes);
    case Misfit::Kind::Concatenation:
      return fmt::format("{} cannot join {} and {}: {} on another axis", op, left, right, sizes);
    case Misfit::Kind::ElementCount:
      return fmt::format("{} cannot make {} of {}: {} elements against {}", op, right, left, misfit.rightSize,
                         misfit.leftSize);
    case Misfit::Kind::Channels:
      return fmt::format("{} gets {} with {} channels, but its {} is for {}", op, left, misfit.leftSize,
                         right, misfit.rightSize);
    case Misfit::Kind::Indivisible:
      return fmt::format("{} cannot cut the {} of {} into {} equal parts", op, misfit.leftSize, left,
                         misfit.rightSize);
    case Misfit::Kind::Axis:
      return fmt::format("{} needs axis {}, which {} does not have", op, misfit.leftSize, left);
    case Misfit::Kind::Bounds:
      return fmt::format("{} needs {} elements along an axis of {} that has {}", op, misfit.rightSize, left,
                         misfit.leftSize);
    case Misfit::Kind::Element:
      return fmt::format("{} cannot combine {} with {}", op, misfit.leftElement.name,
                         misfit.rightElement.name);
    case Misfit::Kind::Unequal:
      break;
  }
  return fmt::format("{} needs shapes that match, but gets {} and {}", op, left, right);
}

std::string sliceMessage(const std::string& op, const SliceProblem& slice) {
  const std::string actual = formatShape(slice.actual);
  const std::string expected = formatShape(slice.expected);
  if (!slice.user)
    return fmt::format("{} gives {} on this rank, but it has no sharding rule, so the compiler assumes {}",
                       op, actual, expected);
  return fmt::format("{} reaches {} as {} on this rank, but that operator's strategy needs {}", op,
                     slice.user->op, actual, expected);
}

Phrase sentTensor(const Traffic::Message& message) {
  const bool known = message.shape != Shape{kUnknownRank};
  return Phrase(message.element.name, TokenKind::Type).addWord(known ? spellShape(message.shape) : Phrase());
}

Phrase calledCollective(const Traffic::Message& message) {
  return Phrase(message.op, TokenKind::Function)
      .addWord(plain(message.reduction.empty() ? "" : "(" + message.reduction + ")"))
      .addWord(plain(message.root ? fmt::format("with root {}", *message.root) : ""));
}

std::string wholeCall(const Traffic::Message& message) {
  const Phrase tensor = sentTensor(message);
  return calledCollective(message).addWord(plain(tensor.empty() ? "" : "of")).addWord(tensor).text();
}

std::string transferMessage(const MeetingProblem& meeting) {
  const auto& [kind, own, other, group, position, moreGroups] = meeting;
  const bool sends = own.message.direction == Collective::Direction::Send;
  const std::string start =
      fmt::format("rank {} has a {} {} rank {} with tag {}", own.rank, wholeCall(own.message),
                  sends ? "to" : "from", other.rank, own.message.tag);
  if (other.node)
    return fmt::format("{}, but rank {} expects {}", start, other.rank, sentTensor(other.message).text());
  return fmt::format("{}, which rank {} never {}", start, other.rank, sends ? "receives" : "sends");
}

std::string meetingMessage(const MeetingProblem& meeting) {
  const auto& [kind, own, other, group, position, moreGroups] = meeting;
  if (own.message.direction != Collective::Direction::Group) return transferMessage(meeting);
  const std::string start = fmt::format("rank {} calls {}", own.rank, wholeCall(own.message));
  if (kind == RankFault::Kind::Unmatched)
    return fmt::format("{}, which rank {} never joins", start, other.rank);
  return fmt::format(
      "{} where rank {} calls {}{}", start, other.rank, wholeCall(other.message),
      kind == RankFault::Kind::Order ? ": they call the same collectives in another order" : "");
}

void writeSliceTable(const SliceProblem& slice, Page& page) {
  Table table;
  table.row({}, {dimmed("strategy"), dimmed("whole"), dimmed("expected"), dimmed("actual")});
  table.row({}, {spellShape(slice.cuts),
                 spellShape(slice.whole),
                 spellShape(slice.expected),
                 {formatShape(slice.actual), TokenKind::Error}});
  table.writeTo(page, kEvidenceIndent);
  if (!slice.user) return;
  page.line(*slice.user)
      .padTo(kEvidenceIndent)
      .add(dimmed("the strategy is that of "))
      .add(spellNode(*slice.user))
      .addApart(dimmed(fmt::format("line {}", slice.user->line)))
      .addApart(spellSource(slice.user->source));
}

void writeMeetingTable(const MeetingProblem& meeting, Page& page) {
  const Traffic::Group& group = meeting.group;
  if (meeting.own.message.direction == Collective::Direction::Group) {
    const Phrase members = group.everyRank || group.members.empty()
                               ? plain(group.everyRank ? "all ranks" : group.name)
                               : spellRanks(group.members);
    page.line()
        .padTo(kEvidenceIndent)
        .add(dimmed(fmt::format("collective {} in the group of ", meeting.position + 1)))
        .add(members);
  }
  Table table;
  for (const MeetingSide* side : {&meeting.own, &meeting.other}) {
    if (const auto& node = side->node) {
      table.row(*node, {spellRanks(side->ranks), calledCollective(side->message), sentTensor(side->message),
                        spellSource(node->source), page.spell(node->withoutColumn())});
    } else {
      table.row({}, {spellRanks(side->ranks), dimmed("nothing")});
    }
  }
  table.writeTo(page, kEvidenceIndent);
  if (meeting.moreGroups > 0)
    page.line()
        .padTo(kEvidenceIndent)
        .add(dimmed("the same happens in " + counted(meeting.moreGroups, "more group")));
}

}  // namespace

std::string_view ruleOf(const Finding& finding) {
  if (const auto* meeting = std::get_if<MeetingProblem>(&finding.problem))
    return meeting->own.message.direction == Collective::Direction::Group ? "collective" : "transfer";
  return std::holds_alternative<Misfit>(finding.problem) ? "operands" : "slice";
}

std::string messageOf(const Finding& finding) {
  const std::string& op = finding.op.empty() ? finding.name : finding.op;
  if (const auto* misfit = std::get_if<Misfit>(&finding.problem)) return misfitMessage(op, *misfit);
  if (const auto* slice = std::get_if<SliceProblem>(&finding.problem)) return sliceMessage(op, *slice);
  return meetingMessage(std::get<MeetingProblem>(finding.problem));
}

void writeEvidence(const Finding& finding, Page& page) {
  constexpr size_t kLongestQuote = 120;
  if (finding.source) {
    page.line(finding)
        .padTo(kEvidenceIndent)
        .add(spellSource(finding.source))
        .addApart(plain(shortened(finding.source->text, kLongestQuote)));
  }
  if (const auto* meeting = std::get_if<MeetingProblem>(&finding.problem))
    return writeMeetingTable(*meeting, page);
  if (const auto* slice = std::get_if<SliceProblem>(&finding.problem)) writeSliceTable(*slice, page);
  if (!finding.ranks.empty())
    page.line().padTo(kEvidenceIndent).add(dimmed("on ")).add(spellRanks(finding.ranks));
}

}  // namespace irnav

#include "analysis/shapes/ranks.h"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>
#include <unordered_map>

namespace irnav {
namespace {

using Direction = Collective::Direction;
using FaultKind = RankFault::Kind;

Hash siteOf(const Program& program, NodeId node) {
  constexpr size_t kFarthest = 16;
  for (size_t steps = 0; node != kNone && steps < kFarthest; ++steps, node = program.dump.operand(node, 0)) {
    if (const auto stacks = program.traits.stacksOf(node); !stacks.empty()) return stacks[0].place;
  }
  return 0;
}

// Only some of a group's collectives list its members.
uint32_t noteGroup(const Collective& collective, std::vector<Traffic::Group>& groups) {
  auto group = std::ranges::find(groups, collective.group, &Traffic::Group::name);
  if (group == groups.end()) group = groups.insert(group, {collective.group, {}, collective.everyRank});
  if (group->members.empty() && !group->everyRank) group->members = collective.members;
  return static_cast<uint32_t>(group - groups.begin());
}

std::optional<int64_t> peerOf(const Collective& collective) {
  if (collective.peer || !collective.place) return collective.peer;
  if (*collective.place >= 0 && *collective.place < std::ssize(collective.members))
    return collective.members[*collective.place];
  return collective.everyRank ? collective.place : std::nullopt;
}

Hash hashOfMessage(const Traffic::Message& message) {
  Hash hash = mix(hashOf(message.op), hashOf(message.reduction), hashOf(message.element.name),
                  message.root.value_or(-1));
  for (const int64_t size : message.shape) hash = mix(hash, size);
  return hash;
}

// What is not known of a tensor differs from nothing.
std::optional<FaultKind> tensorDifference(const Traffic::Message& a, const Traffic::Message& b) {
  if (shapesDiffer(a.shape, b.shape)) return FaultKind::Shape;
  if (a.element.known() && b.element.known() && a.element != b.element) return FaultKind::Element;
  return std::nullopt;
}

std::optional<FaultKind> messageDifference(const Traffic::Message& a, const Traffic::Message& b) {
  if (a.op != b.op || a.reduction != b.reduction || a.root != b.root) return FaultKind::Operator;
  return tensorDifference(a, b);
}

// One rank's steps in one group.
struct Member {
  size_t rank = 0;
  std::vector<size_t> steps;
  std::vector<int64_t> alike;
};

struct Meeting {
  const Traffic::Group* group = nullptr;
  std::map<size_t, Member> members;
};

class RankComparer {
 public:
  explicit RankComparer(std::span<const Traffic> ranks) : ranks_(ranks) {
    for (size_t rank = 0; rank < ranks.size(); ++rank) indexOfRank_.emplace(ranks[rank].rank, rank);
  }

  std::vector<RankFault> run(const Task& task) && {
    for (size_t rank = 0; rank < ranks_.size(); ++rank) {
      task.checkpoint();
      sortSteps(rank);
    }
    for (auto& [name, meetings] : meetings_) {
      task.checkpoint();
      for (Meeting& meeting : meetings) compareMembers(meeting);
    }
    for (const auto& [key, ends] : transfers_) compareEnds(key, ends);
    return firstOfEachRank();
  }

 private:
  using TransferKey = std::tuple<std::string_view, int64_t, int64_t, int64_t>;  // group, from, to, tag
  struct Ends {
    std::vector<size_t> sends;
    std::vector<size_t> receives;
  };

  // Users may give one name to a different group on each rank.
  Meeting& meetingOf(const Traffic::Group& group) {
    std::vector<Meeting>& meetings = meetings_[group.name];
    for (Meeting& meeting : meetings) {
      if (meeting.group->members.empty()) meeting.group = &group;
      if (group.members.empty() || meeting.group->members == group.members) return meeting;
    }
    return meetings.emplace_back(Meeting{&group});
  }

  void sortSteps(size_t rank) {
    const Traffic& traffic = ranks_[rank];
    std::vector<std::vector<size_t>> byGroup(traffic.groups.size());
    for (size_t step = 0; step < traffic.steps.size(); ++step) {
      const Traffic::Message& message = traffic.messageAt(step);
      const std::string_view group = traffic.groups[message.group].name;
      if (message.direction == Direction::Group) {
        byGroup[message.group].push_back(step);
      } else if (message.peer && message.direction == Direction::Send) {
        transfers_[{group, traffic.rank, *message.peer, message.tag}].sends.push_back(step);
      } else if (message.peer) {
        transfers_[{group, *message.peer, traffic.rank, message.tag}].receives.push_back(step);
      }
    }
    for (size_t group = 0; group < byGroup.size(); ++group) {
      if (!byGroup[group].empty())
        meetingOf(traffic.groups[group]).members[rank] = {rank, std::move(byGroup[group])};
    }
  }

  const Traffic::Message& messageOf(const Member& member, size_t position) const {
    return ranks_[member.rank].messageAt(member.steps[position]);
  }

  // One member for each way to behave, the most common first.
  std::vector<Member> distinctMembers(Meeting& meeting) const {
    for (const auto& [number, rank] : indexOfRank_) {
      if (meeting.group->everyRank) meeting.members.try_emplace(rank, Member{rank});
    }
    for (const int64_t number : meeting.group->members) {
      if (const auto rank = indexOfRank_.find(number); rank != indexOfRank_.end())
        meeting.members.try_emplace(rank->second, Member{rank->second});
    }
    std::vector<Member> distinct;
    std::unordered_map<Hash, size_t> places;
    for (auto& [rank, member] : meeting.members) {
      Hash hash = 0;
      for (size_t at = 0; at < member.steps.size(); ++at)
        hash = mix(hash, hashOfMessage(messageOf(member, at)));
      const auto [place, isNew] = places.try_emplace(hash, distinct.size());
      if (isNew) distinct.push_back(std::move(member));
      distinct[place->second].alike.push_back(ranks_[rank].rank);
    }
    std::ranges::stable_sort(distinct, std::greater(),
                             [](const Member& member) { return member.alike.size(); });
    return distinct;
  }

  void compareMembers(Meeting& meeting) {
    const std::vector<Member> distinct = distinctMembers(meeting);
    for (const Member& odd : std::span(distinct).subspan(1)) {
      if (auto fault = firstDifference(odd, distinct[0])) {
        faults_.push_back(std::move(*fault));
        return;
      }
    }
  }

  static RankFault faultAt(FaultKind kind, const Member& own, const Member& other, size_t position) {
    const auto sideOf = [&](const Member& member) {
      const bool has = position < member.steps.size();
      return RankFault::Side{member.rank, has ? std::optional(member.steps[position]) : std::nullopt,
                             member.alike};
    };
    return {kind, sideOf(own), sideOf(other), position};
  }

  std::optional<RankFault> firstDifference(const Member& odd, const Member& usual) const {
    const size_t common = std::min(odd.steps.size(), usual.steps.size());
    size_t at = 0;
    while (at < common && !messageDifference(messageOf(odd, at), messageOf(usual, at))) ++at;
    if (odd.steps.size() != usual.steps.size()) {
      const auto [shorter, longer] = std::minmax(
          odd, usual, [](const Member& a, const Member& b) { return a.steps.size() < b.steps.size(); });
      if (const auto extra = extraStep(longer, shorter, at))
        return faultAt(FaultKind::Unmatched, longer, shorter, *extra);
    }
    if (at == common) return std::nullopt;
    const FaultKind kind =
        messageDifference(messageOf(odd, at), messageOf(usual, at)).value_or(FaultKind::Operator);
    return faultAt(sortedMessages(odd) == sortedMessages(usual) ? FaultKind::Order : kind, odd, usual, at);
  }

  // Where the longer has a collective that the shorter lacks, given that they first differ at `at`.
  std::optional<size_t> extraStep(const Member& longer, const Member& shorter, size_t at) const {
    const size_t surplus = longer.steps.size() - shorter.steps.size();
    bool resumes = at == shorter.steps.size();
    for (size_t skip = 1; skip <= surplus && !resumes; ++skip)
      resumes = !messageDifference(messageOf(longer, at + skip), messageOf(shorter, at));
    if (!resumes) return std::nullopt;
    // An extra one that looks like its neighbours shows only later. Its source line gives it away.
    const auto site = [&](const Member& member, size_t position) {
      return ranks_[member.rank].steps[member.steps[position]].site;
    };
    std::set<Hash> shared;
    for (size_t position = 0; position < shorter.steps.size(); ++position)
      shared.insert(site(shorter, position));
    for (size_t position = 0; position < at; ++position) {
      if (!shared.contains(site(longer, position)) && site(longer, position + 1) == site(shorter, position))
        return position;
    }
    return at;
  }

  std::vector<Hash> sortedMessages(const Member& member) const {
    std::vector<Hash> hashes;
    hashes.reserve(member.steps.size());
    for (size_t at = 0; at < member.steps.size(); ++at)
      hashes.push_back(hashOfMessage(messageOf(member, at)));
    std::ranges::sort(hashes);
    return hashes;
  }

  void compareEnds(const TransferKey& key, const Ends& ends) {
    const auto from = indexOfRank_.find(std::get<1>(key));
    const auto to = indexOfRank_.find(std::get<2>(key));
    if (from == indexOfRank_.end() || to == indexOfRank_.end()) return;
    const Member sender{from->second, ends.sends, {from->first}};
    const Member receiver{to->second, ends.receives, {to->first}};
    const size_t common = std::min(ends.sends.size(), ends.receives.size());
    for (size_t at = 0; at < common; ++at) {
      if (const auto kind = tensorDifference(messageOf(sender, at), messageOf(receiver, at)))
        return faults_.push_back(faultAt(*kind, sender, receiver, at));
    }
    if (ends.sends.size() > common)
      faults_.push_back(faultAt(FaultKind::Unmatched, sender, receiver, common));
    if (ends.receives.size() > common)
      faults_.push_back(faultAt(FaultKind::Unmatched, receiver, sender, common));
  }

  // A fault that a rank meets before another comes before it, whichever side that rank is on.
  std::vector<RankFault> firstOfEachRank() {
    std::ranges::stable_sort(faults_, {}, [&](const RankFault& fault) {
      const size_t own = fault.own.step.value_or(0);
      const bool receives = ranks_[fault.own.rank].messageAt(own).direction == Direction::Receive;
      return std::tuple(std::min(own, fault.other.step.value_or(own)), receives, fault.own.rank);
    });
    std::vector<RankFault> first;
    std::set<int64_t> stuck;
    std::unordered_map<Hash, size_t> places;
    for (RankFault& fault : faults_) {
      const std::vector<int64_t> involved = fault.own.alike + fault.other.alike;
      if (std::ranges::any_of(involved, [&](int64_t rank) { return stuck.contains(rank); })) continue;
      stuck.insert(involved.begin(), involved.end());
      const Traffic& own = ranks_[fault.own.rank];
      const size_t step = fault.own.step.value_or(0);
      const Hash likeness =
          mix(static_cast<Hash>(fault.kind), hashOfMessage(own.messageAt(step)), own.steps[step].site);
      if (const auto [place, isNew] = places.try_emplace(likeness, first.size()); isNew) {
        first.push_back(std::move(fault));
      } else {
        ++first[place->second].moreGroups;
      }
    }
    return first;
  }

  std::span<const Traffic> ranks_;
  std::map<int64_t, size_t> indexOfRank_;
  std::map<std::string_view, std::vector<Meeting>> meetings_;
  std::map<TransferKey, Ends> transfers_;
  std::vector<RankFault> faults_;
};

}  // namespace

void Traffic::addStage(uint32_t stage, const Program& program, const Semantics& semantics,
                       const Inference& inference) {
  std::unordered_map<Hash, uint32_t> known;
  for (const auto& [node, tensor] : inference.exchanges) {
    const std::optional<Collective>& collective = semantics.of(node).collective;
    if (!collective || collective->idle || collective->group.empty()) continue;
    Message message{.op = std::string(program.dump.op(node).text()),
                    .reduction = collective->reduction,
                    .root = collective->root,
                    .group = noteGroup(*collective, groups),
                    .direction = collective->direction,
                    .peer = peerOf(*collective),
                    .tag = collective->tag};
    const Abstract& first =
        tensor->is(Abstract::Kind::Tuple) && tensor->items.size() == 1 ? *tensor->items[0] : *tensor;
    if (first.isTensor()) message.element = first.element;
    if (first.isTensor() && !collective->shapesMayDiffer) message.shape = first.shape;
    const auto [place, isNew] = known.try_emplace(mix(hashOfMessage(message), semantics.operatorOf[node]),
                                                  static_cast<uint32_t>(messages.size()));
    if (isNew) messages.push_back(std::move(message));
    steps.push_back({stage, node, place->second, siteOf(program, node)});
  }
}

std::vector<RankFault> faultsBetween(std::span<const Traffic> ranks, const Task& task) {
  return RankComparer(ranks).run(task);
}

}  // namespace irnav

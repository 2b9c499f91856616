#include "queries/find.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "support/text.h"
#include "text/answers.h"
#include "text/rank_folding.h"
#include "text/spelling.h"
#include "text/table.h"

namespace irnav {
namespace {

// All of a row but its place.
std::vector<Phrase> foundCells(const FoundNode& node) {
  // Where the Cell is known, the printed scope may be another's.
  const std::string cell = node.cell.value_or(node.scope.substr(node.scope.rfind('/') + 1));
  Phrase remarks(shortened(cell, 60), TokenKind::Namespace);
  remarks.addApart(spellSource(node.source)).addApart(dimmed(node.backward ? "backward" : ""));
  remarks.addApart({shortened(join(node.chain, " → "), 120), TokenKind::Changed});
  Phrase values;
  for (const Attribute& attribute : node.attributes) values.addApart(spellAttribute(attribute, 60));
  return {spellNode(node), spellType(node.type), spellChange(node), values, remarks};
}

// Passes renumber and reorder nodes, which does not count.
Hash hashOfFound(FoundNode node) {
  if (node.kind == NodeKind::Node) node.name.clear();
  Hash hash = 0;
  for (const Phrase& cell : foundCells(node)) hash = mix(hash, hashOf(cell.text()));
  return hash;
}

// The stages of one track, on any rank, in which the same nodes were found.
struct SameFinds {
  std::vector<const FoundInStage*> stages;
  std::vector<FoundNode> firstRows;  // of the first stage
};

std::vector<SameFinds> foldStages(const FoundNodes& nodes, size_t mostRows) {
  std::vector<SameFinds> folded;
  std::map<Hash, Hash> hashes;  // by FoundInStage::rows, so that equal stages are read once
  std::map<Hash, size_t> indices;
  for (const FoundInStage& each : nodes.stages) {
    if (each.count == 0) continue;
    std::vector<FoundNode> rows;
    const auto [hash, isUnread] = hashes.try_emplace(mix(each.rows, each.count), each.found);
    for (size_t at = 0; isUnread && at < each.count; ++at) {
      FoundNode node = nodes[each.first + at];
      hash->second += hashOfFound(node);
      if (at < mostRows) rows.push_back(std::move(node));
    }
    const Track& track = nodes.folder->trackOf(each.id);
    const Hash key = mix(hash->second, hashOf(jobOf(track.rank)), track.compilation, hashOf(track.name));
    const auto [index, isNew] = indices.try_emplace(key, folded.size());
    if (isNew)
      folded.push_back(
          {{}, isUnread ? std::move(rows) : nodes.slice(each.first, std::min(each.count, mostRows))});
    folded[index->second].stages.push_back(&each);
  }
  return folded;
}

std::string whereElse(const SameFinds& same, const Folder& folder) {
  std::set<std::string> ranks;
  std::vector<const FoundInStage*> own;
  for (const FoundInStage* each : same.stages) {
    ranks.insert(folder.trackOf(each->id).rank);
    if (folder.trackOf(each->id).rank == folder.trackOf(same.stages[0]->id).rank) own.push_back(each);
  }
  std::vector<std::string> places;
  if (own.size() == 2) places.push_back("in " + own[1]->stage.name);
  if (own.size() > 2)
    places.push_back(fmt::format("in {} more stages, up to {}", own.size() - 1, own.back()->stage.name));
  if (ranks.size() > 1) places.push_back("on " + spellRankFolders({ranks.begin(), ranks.end()}));
  return places.empty() ? "" : "the same " + join(places, ", and ");
}

class FoundTable {
 public:
  explicit FoundTable(Page& page) : page_(page) {}

  void add(const FoundNode& node) {
    std::vector<Phrase> cells = foundCells(node);
    cells.insert(cells.begin(), Phrase(page_.spell(node).text() + ":", TokenKind::Path));
    table_.row(node, std::move(cells));
    doubtful_ = doubtful_ || (node.source && node.source->shared);
  }
  void remark(const Phrase& text) {
    if (!text.empty()) table_.remark(0, plain("  ").add(text));
    isFolded_ = isFolded_ || !text.empty();
  }

  void finish(size_t total) {
    table_.writeTo(page_);
    if (doubtful_)
      page_.line().add(dimmed("? This code is used in several places; the line may be another use's."));
    if (isFolded_) page_.line().add(dimmed(fmt::format("--unfold lists all {} nodes.", total)));
  }

 private:
  Page& page_;
  Table table_;
  bool doubtful_ = false;
  bool isFolded_ = false;
};

// The most rows that each stage may show if all are to fit. A stage with fewer leaves room for the others.
size_t rowsForEach(const std::vector<SameFinds>& folded, size_t room) {
  const auto linesWith = [&](size_t most) {
    size_t lines = 0;
    for (const SameFinds& same : folded) lines += std::min(same.firstRows.size(), most) + 1;
    return lines;
  };
  if (linesWith(room) <= room) return room;
  size_t most = 1;
  while (linesWith(most + 1) <= room) ++most;
  return most;
}

}  // namespace

void writeText(const FoundNodes& nodes, Page& page) {
  constexpr size_t kClosingLines = 3;
  const size_t room = page.room - kClosingLines;
  FoundTable table(page);
  if (page.unfolds || !nodes.folder) {
    const size_t shown = std::min(nodes.size(), room);
    for (size_t at = 0; at < shown; ++at) table.add(nodes[at]);
    table.remark(spellMore(nodes.size() - shown));
    return table.finish(nodes.size());
  }
  const std::vector<SameFinds> folded = foldStages(nodes, room);
  const size_t most = rowsForEach(folded, room);
  for (const SameFinds& same : folded) {
    const size_t shown = std::min(same.firstRows.size(), most);
    for (const FoundNode& node : std::span(same.firstRows).first(shown)) table.add(node);
    table.remark(spellMore(same.stages[0]->found - shown).addApart(dimmed(whereElse(same, *nodes.folder))));
  }
  table.finish(nodes.size());
}

}  // namespace irnav

#include "analysis/following/routes.h"

#include "testing/testing.h"

namespace irnav::testing {
namespace {

// Each word is a stage: `m:parse` is on the main track, and `k0:build` on the kernel graph k0, which branches
// off the last main stage before it.
Folder folderOf(std::string_view stages) {
  Folder folder;
  std::map<std::string_view, TrackId> tracks = {{"m", folder.add(Track{.name = "main", .main = 0})}};
  for (const std::string_view word : split(stages, ' ')) {
    const auto parts = split(word, ':');
    if (!tracks.contains(parts[0])) {
      tracks[parts[0]] = folder.add(Track{.name = std::string(parts[0]),
                                          .kind = Track::Kind::Branch,
                                          .main = 0,
                                          .origin = folder.tracks[0].stages.back()});
    }
    folder.add(Stage{.name = std::string(parts[1]), .track = tracks[parts[0]]});
  }
  return folder;
}

std::string routeText(const Folder& folder, StageId from, StageId to) {
  std::string text;
  for (const Hop& hop : routeBetween(folder, from, to))
    text += (hop.direction == Direction::Forward ? ">" : "<") + folder.stages[hop.to].name;
  return text;
}

}  // namespace

TEST_CASE("a route between two branches goes back to the stage that both come from") {
  const Folder folder = folderOf("m:parse m:validate k0:a k0:b k1:c k1:d m:execute");
  CHECK(routeText(folder, 3, 5) == "<a<validate>c>d");
  CHECK(routeText(folder, 0, 6) == ">validate>execute");
  CHECK(routeText(folder, 2, 2).empty());
  CHECK(exitsOf(folder, 1, Direction::Forward).branches == std::vector<StageId>{2, 4});
  CHECK(exitsOf(folder, 3, Direction::Forward).onward == kNone);
  CHECK(kinshipOf(folder, 1, 4) == Kinship::Segment);
}

TEST_CASE("only a kernel graph that stands alone is a later state of the whole graph") {
  CHECK(predecessorOf(folderOf("m:validate k0:a k0:b"), 1) == 0);
  const Folder several = folderOf("m:validate k0:a k0:b k1:c");
  CHECK(predecessorOf(several, 1) == kNone);
  CHECK(predecessorOf(several, 2) == 1);
}

TEST_CASE("two runs pair a repeated pass by how often it came before") {
  const PairedStages paired =
      pairStages(folderOf("m:parse m:cse m:inline m:cse"), folderOf("m:parse m:cse m:cse m:amp"));
  CHECK(paired.pairs == std::vector<std::pair<StageId, StageId>>{{0, 0}, {1, 1}, {3, 2}});
  CHECK(paired.onlyFrom == std::vector<StageId>{2});
  CHECK(paired.onlyTo == std::vector<StageId>{3});
}

}  // namespace irnav::testing

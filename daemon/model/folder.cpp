#include "model/folder.h"

namespace irnav {

StageId Folder::find(std::string_view path, uint32_t line) const {
  StageId found = kNone;
  for (StageId id = 0; id < stages.size(); ++id) {
    if (stages[id].path != path) continue;
    // Lines above a log's first stage belong to that stage.
    const bool closer =
        found == kNone ||
        (stages[found].line <= line ? stages[id].line <= line && stages[id].line > stages[found].line
                                    : stages[id].line < stages[found].line);
    if (closer) found = id;
  }
  return found;
}

StageId Folder::add(Stage stage) {
  const auto id = static_cast<StageId>(stages.size());
  if (stage.viewOf == kNone) tracks[stage.track].stages.push_back(id);
  stages.push_back(std::move(stage));
  return id;
}

TrackId Folder::add(Track track) {
  const auto id = static_cast<TrackId>(tracks.size());
  if (track.kind == Track::Kind::Main) track.main = id;
  if (track.path != 0) tracksByPath.emplace(track.path, id);
  tracks.push_back(std::move(track));
  return id;
}

}  // namespace irnav

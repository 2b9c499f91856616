#include "workspace/stage_provenance.h"

#include <algorithm>

#include "analysis/following/routes.h"
#include "analysis/provenance/tracing.h"
#include "support/error.h"
#include "support/paths.h"
#include "workspace/stage_pair.h"

namespace irnav {
namespace {

using SharedProvenance = std::shared_ptr<const Provenance>;

// The stages that one stage's provenance rests on.
struct Descent {
  std::shared_ptr<const Folder> folder;
  StageId early = kNone;     // it keeps the calls; kNone if the stage has to stand alone
  std::vector<StageId> way;  // from a stage of the main track to the one that was asked about
};

// It finds the result again by the stamps of the files, which spares opening them.
struct Shortcut {
  std::weak_ptr<const Provenance> provenance;
  static size_t memoryBytes() { return sizeof(Shortcut); }
};

Descent descentIn(const Folder& folder, StageId id, const Reader& reader) {
  Descent descent;
  while (id != kNone) {
    descent.way.insert(descent.way.begin(), id);
    const Track& track = folder.trackOf(id);
    if (track.kind == Track::Kind::Side) return {};
    if (folder.stages[id].viewOf != kNone) {
      id = folder.stages[id].viewOf;
    } else if (track.kind == Track::Kind::Branch) {
      id = id == track.stages.front() ? track.origin : *std::prev(std::ranges::find(track.stages, id));
    } else {
      const auto early = std::ranges::find_if(
          track.stages, [&](StageId each) { return reader.keepsCalls(folder.stages[each].name); });
      if (early != track.stages.end() && *early <= id) descent.early = *early;
      break;
    }
  }
  return descent;
}

Descent descentOf(Workspace& workspace, const OpenStage& stage, const Task& task) {
  if (!stage.reader().borrowsFrames() || stage.dump().failure()) return {};
  std::shared_ptr<const Folder> folder;
  try {
    folder = workspace.folder(stage.path(), task);
  } catch (const Error&) {
    task.checkpoint();  // A folder that cannot be listed leaves the stage alone.
    return {};
  }
  Descent descent = descentIn(*folder, folder->find(stage.path(), stage.firstLine()), stage.reader());
  descent.folder = std::move(folder);
  return descent;
}

Hash shortcutKey(const Descent& descent, const OpenStage& stage) {
  Hash key = mix(hashOf("provenance by stamps"), stage.contentId());
  std::vector<StageId> stages = descent.way;
  stages.push_back(descent.early);
  for (const StageId id : stages) {
    const FileStamp stamp = stampOf(descent.folder->stages[id].path).value_or(FileStamp());
    key = mix(key, stamp.device, stamp.inode, stamp.size, stamp.modifiedNs, stamp.changedNs);
  }
  return key;
}

class ProvenanceTracer {
 public:
  ProvenanceTracer(Workspace& workspace, const Descent& descent, const Task& task)
      : workspace_(workspace), descent_(descent), folder_(*descent.folder), task_(task) {}

  // Null if the early stage has no calls to go by.
  SharedProvenance run(const OpenStage& asked) {
    // The early stage is the largest, so the others are read while it is.
    parallelFor(2, task_, [&](size_t part) { part == 0 ? unfold() : readWay(asked); });
    if (!early_ || !written_->isUsable()) return nullptr;
    std::vector<StagePair> pairs;
    for (size_t at = 1; at < way_.size(); ++at) {
      const StageId to = way_[at].first;
      const StageId from = *std::prev(std::ranges::find(descent_.way, to));
      pairs.emplace_back(workspace_, task_, way_[at - 1].second, way_[at].second,
                         kinshipOf(folder_, from, to), segmentOf(from, to));
    }
    SharedProvenance provenance;
    const OpenStage& traced = way_[0].second;
    Hash key = mix(hashOf("traced provenance"), early_->contentId(),
                   traced.contentId() == early_->contentId() ? 0 : tracingKey(traced.cluedProgram()));
    parallelFor(pairs.size() + 1, task_, [&](size_t at) {
      if (at > 0) return static_cast<void>(pairs[at - 1].matching());
      provenance = workspace_.remember<Provenance>(key, task_, [&] {
        return traceProvenance(early_->cluedProgram(), *written_, traced.cluedProgram(), task_);
      });
    });
    for (const StagePair& pair : pairs) {
      key = mix(key, pair.keyFor("carried provenance"));
      provenance = workspace_.remember<Provenance>(key, task_, [&] {
        return carryProvenance(*provenance, pair.matching(), pair.to().cluedProgram(), task_);
      });
    }
    return provenance;
  }

 private:
  void unfold() {
    early_ = workspace_.open(folder_.stages[descent_.early], task_);
    written_ =
        workspace_.remember<WrittenProgram>(mix(hashOf("written program"), early_->contentId()), task_,
                                            [&] { return unfoldCalls(early_->cluedProgram(), task_); });
  }

  // Of a run of equal stages, only the first is kept.
  void readWay(const OpenStage& asked) {
    for (const StageId id : descent_.way) {
      const OpenStage stage = id == descent_.way.back() ? asked : workspace_.open(folder_.stages[id], task_);
      if (!way_.empty() && way_.back().second.contentId() == stage.contentId()) continue;
      stage.traits();
      way_.emplace_back(id, stage);
    }
  }

  Segment segmentOf(StageId from, StageId to) const {
    const Track& track = folder_.trackOf(to);
    if (track.origin != from || track.stages.front() != to) return {};
    return segmentsOf(workspace_, folder_, from, way_[0].second, task_)[to];
  }

  Workspace& workspace_;
  const Descent& descent_;
  const Folder& folder_;
  const Task& task_;
  std::optional<OpenStage> early_;
  std::shared_ptr<const WrittenProgram> written_;
  std::vector<std::pair<StageId, OpenStage>> way_;
};

SharedProvenance byShortcut(Workspace& workspace, Hash key) {
  const auto shortcut = std::static_pointer_cast<const Shortcut>(workspace.recall(key));
  return shortcut ? shortcut->provenance.lock() : nullptr;
}

}  // namespace

SharedProvenance provenanceOf(Workspace& workspace, const OpenStage& stage, const Task& task) {
  const auto printed = [&] {
    return workspace.remember<Provenance>(mix(hashOf("printed provenance"), stage.contentId()), task,
                                          [&] { return printedProvenance(stage.cluedProgram(), task); });
  };
  const Descent descent = descentOf(workspace, stage, task);
  if (descent.early == kNone) return printed();
  const Hash key = shortcutKey(descent, stage);
  SharedProvenance provenance = byShortcut(workspace, key);
  if (provenance) return provenance;
  try {
    provenance = ProvenanceTracer(workspace, descent, task).run(stage);
  } catch (const FileChanged&) {
    throw;
  } catch (const Error&) {
    task.checkpoint();  // A stage on the way cannot be read, which is no reason to refuse this one.
  }
  if (!provenance) provenance = printed();
  workspace.keep(key, std::make_shared<const Shortcut>(Shortcut{provenance}), Shortcut::memoryBytes());
  return provenance;
}

std::vector<StageId> stagesTracedFrom(const Folder& folder, StageId id, const Reader& reader) {
  Descent descent = descentIn(folder, id, reader);
  if (descent.early == kNone) return {};
  descent.way.insert(descent.way.begin(), descent.early);
  return std::move(descent.way);
}

bool isProvenanceAtHand(Workspace& workspace, const OpenStage& stage, const Task& task) {
  const Descent descent = descentOf(workspace, stage, task);
  return descent.early == kNone || byShortcut(workspace, shortcutKey(descent, stage)) != nullptr;
}

}  // namespace irnav

#include "workspace/open_stage.h"

#include <algorithm>
#include <mutex>

#include "analysis/provenance/true_traits.h"
#include "analysis/shapes/inference.h"
#include "support/error.h"
#include "support/line_reader.h"
#include "workspace/content.h"
#include "workspace/file_catalog.h"
#include "workspace/stage_provenance.h"
#include "workspace/workspace.h"

namespace irnav {

// Most warm questions need only the skeleton, so the file is opened at first use.
struct OpenStage::LazySource {
  std::mutex mutex;
  std::optional<Source> file;
  Source stage;
  bool ready = false;
};

struct OpenStage::PassingTraits {
  std::mutex mutex;
  std::optional<Traits> traits;
};

struct OpenStage::LazyClues {
  std::mutex mutex;
  std::shared_ptr<const Clues> clues;
};

struct OpenStage::LazyProvenance {
  std::mutex mutex;
  std::shared_ptr<const Provenance> provenance;
  std::optional<Traits> trueTraits;
};

struct OpenStage::LazyShapes {
  std::mutex mutex;
  std::shared_ptr<const Semantics> semantics;
  std::shared_ptr<const Inference> inference;
};

OpenStage::OpenStage(std::shared_ptr<const FileRecord> file, size_t section, std::shared_ptr<Content> content,
                     std::optional<Source> opened, Workspace& workspace, const Task& task)
    : file_(std::move(file)),
      section_(section),
      firstLine_(file_->sections[section].firstLine),
      origins_(file_->tidied ? file_->tidied->origins() : nullptr),
      linesAbove_((origins_ != nullptr ? origins_->inRewritten({firstLine_}).line : firstLine_) - 1),
      content_(std::move(content)),
      source_(std::make_shared<LazySource>()),
      clues_(std::make_shared<LazyClues>()),
      provenance_(std::make_shared<LazyProvenance>()),
      shapes_(std::make_shared<LazyShapes>()),
      workspace_(&workspace),
      task_(&task) {
  source_->file = std::move(opened);
  if (file_->tidied) source_->file = file_->tidied;
}

const std::string& OpenStage::path() const { return file_->path; }
uint64_t OpenStage::fileBytes() const { return file_->stamp.size; }
const Reader& OpenStage::reader() const { return content_->reader(); }

ContentId OpenStage::contentId() const {
  // Tidied stages may share their text, but not the places that answers give.
  return origins_ == nullptr ? content_->digest().low
                             : mix(content_->digest().low, hashOf(path()), firstLine_, file_->stamp.size);
}

const Dump& OpenStage::dump() const { return content_->dump(); }

std::string OpenStage::written(const Reference& reference) const {
  const NameSpan span = dump().spanOf(reference);
  const std::string line = lines(span.line, span.line);
  return line.substr(std::min<size_t>(span.column - 1, line.size()), span.length);
}

const std::string& OpenStage::caveat() const { return file_->caveat; }

LineColumn OpenStage::filePlace(LineColumn inStage) const {
  inStage.line += linesAbove_;
  return origins_ != nullptr ? origins_->inOriginal(inStage) : inStage;
}

LineColumn OpenStage::stagePlace(LineColumn inFile) const {
  if (inFile.line < firstLine_) return {0, inFile.column};
  const LineColumn place = origins_ != nullptr ? origins_->inRewritten(inFile) : inFile;
  return {place.line - linesAbove_, inFile.column == 0 ? 0 : place.column};
}

uint32_t OpenStage::fileLength(LineColumn inStage, size_t length) const {
  if (origins_ == nullptr || length == 0) return static_cast<uint32_t>(length);
  const LineColumn last = filePlace({inStage.line, static_cast<uint32_t>(inStage.column + length - 1)});
  return last.column + 1 - std::min(filePlace(inStage).column, last.column);
}

const Source& OpenStage::source() const {
  const std::scoped_lock lock(source_->mutex);
  if (source_->ready) return source_->stage;
  const Source file = source_->file ? *source_->file : Source::open(path());
  source_->stage = file.slice(file_->sections[section_].begin, file_->sections[section_].end);
  if (file.stamp() != file_->stamp && source_->stage.digest() != content_->digest()) {
    throw FileChanged(path() + " keeps changing while it is being read");
  }
  source_->ready = true;
  return source_->stage;
}

void OpenStage::verifyUnchanged() const {
  if (file_->settled && !source().hasChanged()) return;
  if (source().digest() != content_->digest())
    throw FileChanged(path() + " keeps changing while it is being read");
}

const Traits& OpenStage::traits() const {
  if (task_->cancelled()) throw Cancelled();  // Every loop that makes rows comes by here.
  if (!passing_) return content_->traits(*task_, [&] { return transientTraits(); });
  const std::scoped_lock lock(passing_->mutex);
  if (!passing_->traits) passing_->traits = transientTraits();
  return *passing_->traits;
}

OpenStage OpenStage::inPassing() const {
  OpenStage copy = *this;
  if (!content_->hasTraits()) copy.passing_ = std::make_shared<PassingTraits>();
  return copy;
}

Traits OpenStage::transientTraits() const {
  Traits traits = reader().readTraits(source(), dump(), *task_);
  verifyUnchanged();
  return traits;
}

Details OpenStage::details(NodeId node) const {
  Details details = reader().readDetails(source(), dump(), node);
  if (source().hasChanged()) verifyUnchanged();
  return details;
}

CluedProgram OpenStage::cluedProgram() const {
  const auto read = [&] { return reader().readClues(program()); };
  const std::scoped_lock lock(clues_->mutex);
  if (!clues_->clues) {
    clues_->clues = passing_ ? std::make_shared<const Clues>(read())
                             : workspace_->remember<Clues>(mix(hashOf("clues"), contentId()), *task_, read);
  }
  return {program(), *clues_->clues};
}

const Provenance& OpenStage::provenance() const {
  const std::scoped_lock lock(provenance_->mutex);
  if (!provenance_->provenance) provenance_->provenance = provenanceOf(*workspace_, *this, *task_);
  return *provenance_->provenance;
}

bool OpenStage::hasProvenanceAtHand() const { return isProvenanceAtHand(*workspace_, *this, *task_); }

Program OpenStage::trueProgram() const {
  if (!reader().borrowsFrames()) return program();
  const Provenance& origins = provenance();
  const std::scoped_lock lock(provenance_->mutex);
  if (!provenance_->trueTraits) provenance_->trueTraits = withTrueScopes(traits(), origins);
  return {dump(), *provenance_->trueTraits};
}

const Semantics* OpenStage::semantics() const {
  if (!reader().hasShapeRules()) return nullptr;
  const std::scoped_lock lock(shapes_->mutex);
  if (!shapes_->semantics) {
    shapes_->semantics = workspace_->remember<Semantics>(mix(hashOf("semantics"), contentId()), *task_, [&] {
      return reader().readSemantics(program(), *task_);
    });
  }
  return shapes_->semantics.get();
}

const Inference& OpenStage::inference() const {
  const Semantics* operators = semantics();
  const std::scoped_lock lock(shapes_->mutex);
  if (!shapes_->inference) {
    shapes_->inference = workspace_->remember<Inference>(mix(hashOf("inference"), contentId()), *task_, [&] {
      return inferShapes(program(), *operators, *task_);
    });
  }
  return *shapes_->inference;
}

std::string OpenStage::lines(uint32_t first, uint32_t last) const {
  const NodeId after = dump().firstNodeFrom(first);
  const Node start = after == 0 ? Node{.line = 1} : dump().node(after - 1);
  const uint32_t skipped = start.firstLine() - 1;

  LineReader reader(source().slice(start.begin, source().size()), *task_);
  std::string text;
  for (Line line; reader.next(line) && line.number + skipped <= last;) {
    if (line.number + skipped >= first) text.append(line.text).append("\n");
  }
  return text;
}

}  // namespace irnav

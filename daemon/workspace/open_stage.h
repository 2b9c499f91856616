// One stage, indexed and ready for questions. Cheap to copy, and unaffected by later changes to the cache.
// Each holds an open file, so keep a handful at a time, not a folder's worth.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "model/details.h"
#include "model/dump.h"
#include "model/traits.h"
#include "readers/reader.h"
#include "support/rewrite.h"
#include "support/source.h"
#include "support/task.h"

namespace irnav {

class Content;
class Workspace;
struct FileRecord;
struct Inference;
struct Provenance;

// Equal for stages with equal bytes, and never reused for other bytes.
using ContentId = uint64_t;

class OpenStage {
 public:
  OpenStage(std::shared_ptr<const FileRecord> file, size_t section, std::shared_ptr<Content> content,
            std::optional<Source> opened, Workspace& workspace, const Task& task);

  const std::string& path() const;
  uint64_t fileBytes() const;
  const Reader& reader() const;
  ContentId contentId() const;

  const Dump& dump() const;
  const Traits& traits() const;  // read at first use
  Program program() const { return {dump(), traits()}; }
  Traits transientTraits() const;  // read anew and not kept, for a question that goes through many stages
  // The same stage, whose traits go when it does, unless they have been read already.
  OpenStage inPassing() const;
  Details details(NodeId node) const;

  CluedProgram cluedProgram() const;
  // Where its nodes really came from. At first use this may read the stages before it.
  const Provenance& provenance() const;
  bool hasProvenanceAtHand() const;
  // The program with those stacks and scopes in place of the printed ones.
  Program trueProgram() const;

  // What its operators do, and the shapes that follow. The first is null for a format without shape rules,
  // and the second must then not be asked for.
  const Semantics* semantics() const;
  const Inference& inference() const;

  // The stage's text; Node::begin and Node::end are offsets into it. Throws FileChanged if it was rewritten.
  const Source& source() const;

  // A Dump counts lines from the start of its stage, and in text that may have been tidied. Requests and
  // answers count in the file as it is. A line above the stage is 0, and so is a column that is not given.
  uint32_t firstLine() const { return firstLine_; }
  uint32_t fileLine(uint32_t stageLine) const { return filePlace({stageLine}).line; }
  uint32_t stageLine(uint32_t fileLine) const { return stagePlace({fileLine}).line; }
  LineColumn filePlace(LineColumn inStage) const;
  LineColumn stagePlace(LineColumn inFile) const;
  uint32_t fileLength(LineColumn inStage, size_t length) const;  // of a name that starts there

  std::string written(const Reference& reference) const;  // It reads the file.
  bool isTidied() const { return origins_ != nullptr; }

  // What every answer from its file should warn of, or nothing.
  const std::string& caveat() const;

  // The text of the stage's lines `first` to `last`, with their line ends.
  std::string lines(uint32_t first, uint32_t last) const;

 private:
  struct LazySource;
  struct PassingTraits;
  struct LazyClues;
  struct LazyProvenance;
  struct LazyShapes;
  void verifyUnchanged() const;

  std::shared_ptr<const FileRecord> file_;
  size_t section_;
  uint32_t firstLine_;
  const Origins* origins_;  // null unless the text was tidied
  uint32_t linesAbove_;     // in that text
  std::shared_ptr<Content> content_;
  std::shared_ptr<LazySource> source_;
  std::shared_ptr<PassingTraits> passing_;
  std::shared_ptr<LazyClues> clues_;
  std::shared_ptr<LazyProvenance> provenance_;
  std::shared_ptr<LazyShapes> shapes_;
  Workspace* workspace_;
  const Task* task_;
};

}  // namespace irnav

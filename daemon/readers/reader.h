// The seam between dump formats and everything else: bytes in, model out. Readers hold no state.
// Reading never fails on bad text; it yields what it understood, plus Dump::problems().
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "model/details.h"
#include "model/dump.h"
#include "model/error_log.h"
#include "model/folder.h"
#include "model/source_clues.h"
#include "model/tokens.h"
#include "model/traits.h"
#include "support/landmarks.h"
#include "support/source.h"
#include "support/task.h"

namespace irnav {

struct Refusal;
struct Semantics;

struct DumpFile {
  std::string path;
  std::vector<Section> sections;
  FileStamp stamp;
};

// Where the stages that belong with one file are.
struct FolderExtent {
  std::string root;  // a folder; or the file itself, when it holds all its stages
  size_t depth = 0;  // how many levels of sub-folders to search
};

class Reader {
 public:
  virtual ~Reader() = default;

  virtual std::string_view format() const = 0;

  // The stages in a file, or none if it is not in this format. Decides by content. Every file of a folder
  // comes here, so other files must be turned down cheaply: `head` is the first few kilobytes.
  virtual std::vector<Section> recognise(const Source& file, std::string_view head,
                                         const Task& task) const = 0;

  // How lines of this format start, by which a prefix before them is found. A reader never sees that prefix.
  virtual Landmarks landmarks() const = 0;

  virtual FolderExtent extentOf(const std::string& path) const = 0;

  // Whether a sub-folder with this name is one that the compiler itself makes. From a single file, only these
  // are searched, so that a stray dump in a home folder starts no crawl.
  virtual bool ownsSubfolder(std::string_view name) const = 0;

  // Puts files of this format in order, and appends their stages and tracks to `folder`.
  virtual void arrange(const std::vector<DumpFile>& files, Folder& folder) const = 0;

  // In these, `stage` is one section of a file.
  virtual Dump scan(const Source& stage, const Task& task) const = 0;
  virtual Traits readTraits(const Source& stage, const Dump& dump, const Task& task) const = 0;
  virtual Details readDetails(const Source& stage, const Dump& dump, NodeId node) const = 0;

  // Whether printed frames may be another call's. Only then are there clues to the true ones.
  virtual bool borrowsFrames() const { return false; }
  virtual Clues readClues(const Program& /*program*/) const { return {}; }
  // What each operator does to shapes. Only a format with a table of operators may be asked.
  virtual bool hasShapeRules() const { return false; }
  virtual Semantics readSemantics(const Program& program, const Task& task) const;

  // The rank whose stages a folder of this name holds, in a parallel job.
  virtual std::optional<int64_t> rankOfFolder(std::string_view /*name*/) const { return std::nullopt; }

  // A hash of the constants and attributes, without group members, peers and slice offsets.
  virtual Hash settingsOfEveryRank(const Program& /*program*/) const { return 0; }
  // Whether this is the name of the stage in which a parallel compilation has just cut the program.
  virtual bool cutsProgram(std::string_view /*stageName*/) const { return false; }

  // What a log says about an operator whose parallel strategy the compiler refused, if it says so.
  virtual std::optional<Refusal> readRefusal(const Source& log, const Task& task) const;

  // A small part of the stage, with `line` in it, that scans like a stage of its own: a value that resolves
  // inside its first graph resolves to the same in the whole. None where the format promises no such thing.
  virtual std::optional<Section> surroundings(const Source& /*stage*/, uint32_t /*line*/,
                                              const Task& /*task*/) const {
    return std::nullopt;
  }

  // Whether a stage of this name has the program's calls resolved and not yet inlined, each with its own
  // line.
  virtual bool keepsCalls(std::string_view /*stageName*/) const { return false; }

  // Colours for whole lines cut from a stage. None where another grammar colours the format.
  virtual std::vector<Token> colour(std::string_view /*text*/) const { return {}; }

  // A constant without what only states its type, for a view that has little room.
  virtual std::string bareConstant(std::string_view text) const { return std::string(text); }

  // Files near a run or dump folder that may hold a failed compilation, best first. They need not exist.
  virtual std::vector<std::string> failureFilesNear(const std::string& /*folder*/) const { return {}; }

  // The error in what a run of this compiler printed, if the file is such a log.
  virtual std::optional<ErrorLog> readErrorLog(const Source& /*log*/, const Task& /*task*/) const {
    return std::nullopt;
  }

  // An operator's name as answers give it, from any spelling that people copy out of dumps, logs or code.
  virtual std::string_view operatorMeantBy(std::string_view pasted) const { return pasted; }

  // A constant as people write it in their program, such as 1 for I64(1).
  virtual std::string literalOf(std::string_view constant) const { return std::string(constant); }

  // What a file is that this compiler writes but that is no dump, such as "a binary MindIR model". Else
  // empty.
  virtual std::string_view describeSibling(std::string_view /*name*/, std::string_view /*head*/) const {
    return {};
  }

  // What a file of this name is, if it shows a stage of this compiler in a language that irnav does not read.
  virtual std::string_view describeUnreadStage(std::string_view /*name*/) const { return {}; }

  // One sentence on how to make the compiler write such dumps.
  virtual std::string_view howToDump() const = 0;
};

std::span<const Reader* const> allReaders();

}  // namespace irnav

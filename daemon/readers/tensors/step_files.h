// Lists the tensors of one step from the names of its files, or from its table of statistics.
#pragma once

#include <deque>
#include <unordered_map>

#include "model/place.h"
#include "model/tensor.h"
#include "readers/tensors/tensor_dump.h"

namespace irnav::tensors {

// TYPE.NAME.TASK.STREAM.TIME.output.SLOT.FORMAT.DTYPE.npy. Releases before 2.3 leave out DTYPE.
struct TensorName {
  std::string_view op;
  std::string_view kernel;
  std::string_view ids;   // .TASK.STREAM.
  std::string_view tail;  // all after TIME
  DumpedStep::Tensor tensor;

  static std::optional<TensorName> of(std::string_view fileName);
};

class StepFiles {
 public:
  // With `onlyKernel`, a flattened name, no other is listed. Throws above limits::kTensorsPerStep.
  StepFiles(int64_t number, const StepFolders& folders, const Task& task, std::string_view onlyKernel = {});

  const DumpedStep& step() const { return step_; }
  const std::vector<std::string>& problems() const { return problems_; }

  Place placeOf(TensorId tensor) const;            // its file, or its row
  const ValueRange* rowOf(TensorId tensor) const;  // null for a file
  Scalar namedType(TensorId tensor) const;
  std::string_view layoutOf(TensorId tensor) const;  // empty for one whose elements lie in the usual order

  // Weights are dumped once in a step, so a second file shows that a later process wrote into the same
  // folder. This gives the time of that one's first tensor, or else 0.
  uint64_t startOfLatestRun() const;
  size_t dropBefore(uint64_t time);  // It gives their number.

 private:
  // What it takes to spell a file's name again. The parts repeat, so each is stored once.
  struct Spelling {
    uint32_t ids = 0;
    uint32_t tail = 0;
    uint32_t row = kNoRow;
    uint32_t alias = kNoRow;  // the file's real name, where the dump has shortened it
  };
  struct Tail {
    std::string layout;
    Scalar type = Scalar::Unknown;
  };
  static constexpr uint32_t kNoRow = UINT32_MAX;

  void listFolderOf(int64_t graph, const Task& task);
  bool addFile(int64_t graph, std::string_view name, std::string_view realName);
  void addRenamedFiles(int64_t graph, const std::string& table, std::vector<std::string>& unknown,
                       const Task& task);
  void addRows(int64_t graph, const std::string& table, const Task& task);
  bool add(int64_t graph, std::string_view op, std::string_view kernel, DumpedStep::Tensor tensor);
  uint32_t intern(std::string_view part);

  StepFolders folders_;
  std::string onlyKernel_;
  DumpedStep step_;
  std::vector<Spelling> spellings_;  // by TensorId
  std::deque<std::string> parts_;
  std::unordered_map<std::string_view, uint32_t> partIds_;
  std::unordered_map<uint32_t, Tail> tails_;
  std::unordered_map<uint64_t, uint32_t> kernelIds_;   // by a hash of the graph, the operator and the name
  std::vector<std::pair<uint32_t, ValueRange>> rows_;  // each with its line
  std::vector<std::string> problems_;
};

}  // namespace irnav::tensors

#include "readers/mlir/mlir_reader.h"

#include "readers/mlir/layout.h"
#include "readers/mlir/scanner.h"
#include "readers/mlir/sections.h"
#include "readers/mlir/surroundings.h"
#include "readers/mlir/traits.h"
#include "support/text.h"

namespace irnav::mlir {
namespace {

constexpr std::string_view kHlo = "XLA's HLO text, which irnav does not read";

class MlirReader : public Reader {
 public:
  std::string_view format() const override { return "mlir"; }

  std::vector<Section> recognise(const Source& file, std::string_view head, const Task& task) const override {
    return findSections(file, head, task);
  }

  Landmarks landmarks() const override {
    using enum Landmark::Kind;
    static const std::vector<Landmark> kLandmarks = {
        {Title, "// -----// IR Dump "},     {Title, "// *** IR Dump "}, {Margin, "#loc", " = loc("},
        {Margin, "#map", " = affine_map<"}, {Indented, "module ", "{"}, {Indented, "\"builtin.module\"("},
        {Indented, "func.func "},           {Indented, "%", " = "},
    };
    return kLandmarks;
  }

  FolderExtent extentOf(const std::string& path) const override { return mlir::extentOf(path); }
  bool ownsSubfolder(std::string_view name) const override { return isOperationFolder(name); }
  void arrange(const std::vector<DumpFile>& files, Folder& folder) const override {
    mlir::arrange(files, folder);
  }

  Dump scan(const Source& stage, const Task& task) const override { return mlir::scan(stage, task); }

  Traits readTraits(const Source& stage, const Dump& dump, const Task& task) const override {
    return mlir::readTraits(stage, dump, task);
  }

  Details readDetails(const Source& stage, const Dump& dump, NodeId node) const override {
    return mlir::readDetails(stage, dump, node);
  }

  std::optional<Section> surroundings(const Source& stage, uint32_t line, const Task& task) const override {
    return functionUpTo(stage, line, task);
  }

  std::string_view describeSibling(std::string_view name, std::string_view head) const override {
    if (head.starts_with("HloModule ")) return kHlo;
    return head.starts_with("ML\xEFR") ? "MLIR bytecode, which mlir-opt turns into text"
                                       : describeUnreadStage(name);
  }

  std::string_view describeUnreadStage(std::string_view name) const override {
    if (name.ends_with(".llir")) return "LLVM IR, which irnav does not read";
    if (name.ends_with(".ptx") || name.ends_with(".amdgcn")) return "assembly, which irnav does not read";
    const bool isXlas = name.starts_with("module_") && countDigits(name.substr(name.find('_') + 1)) > 0;
    const bool isState = contains(name, ".before_") || name.ends_with("after_optimizations.txt");
    return name.ends_with(".hlo") || (isXlas && isState && name.ends_with(".txt")) ? kHlo : "";
  }

  std::string_view howToDump() const override {
    return "For MLIR, pass --mlir-print-ir-after-all --mlir-print-ir-tree-dir=DIR.";
  }
};

}  // namespace

const Reader& reader() {
  static const MlirReader kReader;
  return kReader;
}

}  // namespace irnav::mlir

#include "readers/pypto/pypto_reader.h"

#include "readers/pypto/layout.h"
#include "readers/pypto/scanner.h"
#include "readers/pypto/traits.h"
#include "support/text.h"

namespace irnav::pypto {
namespace {

// Only the outermost brace of an indented dump starts a line.
bool isWhole(const Source& file) {
  constexpr uint64_t kTailBytes = 256;
  const std::string tail = file.read(file.size() - std::min(file.size(), kTailBytes), kTailBytes);
  return contains(tail, "\n}") || (trimRight(tail).ends_with('}') && !contains(tail, "\n "));
}

class PyptoReader : public Reader {
 public:
  std::string_view format() const override { return "pypto"; }

  std::vector<Section> recognise(const Source& file, std::string_view head,
                                 const Task& /*task*/) const override {
    const std::string_view name = fileName(file.path());
    if (isReport(name)) return {};
    // A damaged file among the others is still a stage, so that its fault is reported with its place.
    const bool namedSo = (name.starts_with("Before_") || name.starts_with("After_")) &&
                         name.ends_with(".json") && isDumpFolder(fileName(parentPath(file.path()))) &&
                         !head.empty();
    const bool hasKeys = trimLeft(head).starts_with('{') &&
                         (contains(head, "\"entryhash\"") || contains(head, "\"func_magicname\"") ||
                          contains(head, "\"funcmagic\""));
    if (!namedSo && !hasKeys) return {};
    return {{.end = file.size(), .title = std::string(isWhole(file) ? "" : kCutShort)}};
  }

  Landmarks landmarks() const override {
    using enum Landmark::Kind;
    static const std::vector<Landmark> kLandmarks = {
        {Indented, "\"entryhash\""}, {Indented, "\"func_magicname\""}, {Indented, "\"funcmagic\""}};
    return kLandmarks;
  }

  FolderExtent extentOf(const std::string& path) const override { return pypto::extentOf(path); }
  bool ownsSubfolder(std::string_view name) const override {
    return isDumpFolder(name) || isFunctionFolder(name);
  }
  void arrange(const std::vector<DumpFile>& files, Folder& folder) const override {
    pypto::arrange(files, folder);
  }

  Dump scan(const Source& stage, const Task& task) const override { return pypto::scan(stage, task); }

  Traits readTraits(const Source& stage, const Dump& dump, const Task& task) const override {
    return pypto::readTraits(stage, dump, task);
  }

  Details readDetails(const Source& stage, const Dump& dump, NodeId node) const override {
    return pypto::readDetails(stage, dump, node);
  }

  std::string_view describeSibling(std::string_view name, std::string_view /*head*/) const override {
    if (isReport(name)) return "one of PyPTO's reports, which holds figures and no graph";
    return name.ends_with(".tifwkgr") ? "PyPTO's text twin of the .json beside it, which irnav reads instead"
                                      : "";
  }

  std::string_view howToDump() const override {
    return R"(For PyPTO, set debug_options={"compile_debug_mode": 1}.)";
  }
};

}  // namespace

const Reader& reader() {
  static const PyptoReader kReader;
  return kReader;
}

}  // namespace irnav::pypto

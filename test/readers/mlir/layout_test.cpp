#include <fmt/format.h>

#include "testing/testing.h"

namespace irnav::testing {
namespace {

std::string dump(const std::string& banner, const std::string& op) {
  return "// -----// IR Dump " + banner + " //----- //\n" + op + " {\n  x.y\n}\n\n";
}

// "compilation track name" for each stage.
std::vector<std::string> stagesOf(const std::string& path) {
  Workspace workspace;
  const auto folder = workspace.folder(path, Task());
  std::vector<std::string> rows;
  for (const Stage& stage : folder->stages) {
    const Track& track = folder->tracks[stage.track];
    if (stage.viewOf == kNone)
      rows.push_back(std::to_string(track.compilation) + " " + track.name + " " + stage.name);
  }
  return rows;
}

TEST_CASE("a tree is ordered by its counters, from any of its files") {
  const TempFolder tree;
  const std::string first =
      tree.write("builtin_module_m/func_func_f/0_2_cse.mlir", dump("After CSE (cse)", "func.func @f()"));
  tree.write("builtin_module_m/func_func_f/0_2_cse (1).mlir", dump("After CSE (cse)", "func.func @f()"));
  tree.write("builtin_module_m/func_func_f/0_10_licm.mlir", dump("Before LICM (licm)", "func.func @f()"));
  const std::string module =
      tree.write("builtin_module_m/1_lower.mlir", dump("After Lower (lower)", "module @m"));
  tree.write("builtin_module_m/llvm_func_f/1_0_cse.mlir", dump("After CSE (cse)", "llvm.func @f()"));
  tree.write("builtin_module_m/10_dce.mlir", dump("After DCE Failed (dce)", "module @m"));
  const std::vector<std::string> expected = {"0 @f cse", "0 @f before licm", "0 main lower", "0 @f cse",
                                             "0 main dce (failed)"};
  CHECK(stagesOf(tree.path()) == expected);
  CHECK(stagesOf(first) == expected);
  CHECK(stagesOf(module) == expected);
}

TEST_CASE("a log is split at banners of every style, and its diagnostics belong to no stage") {
  const TempFolder folder;
  const std::string log =
      folder.write("build.log", std::string(5000, '.') + "\n" + dump("After CSE (cse)", "func.func @f()") +
                                    "a.mlir:3:4: error: bad\n  %0 = x.y %9 {\n  ^\n" +
                                    dump("After CSE (cse) ('func.func' operation: @f)", "module") +
                                    "// *** IR Dump After Canonicalizer ***\nmodule {\n} loc(#loc)\n#loc = "
                                    "loc(unknown)\n\n#map = affine_map<() -> ()>\nmodule {\n  x.y #map\n}\n");
  CHECK(stagesOf(log) ==
        std::vector<std::string>{"0 @f cse", "0 main cse @f", "0 main Canonicalizer", "0 main output"});
  const Value findings = ask("check", Value::map({{"path", log}}));
  CHECK(findings["unparsed"] == Value::list());
  CHECK(findings["unresolved"] == Value::list());
}

TEST_CASE("a dump from before a pass names the pass that made it") {
  const TempFolder folder;
  const std::string log = dump("Before CSE (cse)", "func.func @f()") +
                          dump("Before CSE (cse)", "func.func @g()") +
                          dump("Before LICM (licm)", "func.func @f()") + dump("Before DCE (dce)", "module") +
                          dump("After DCE (dce)", "module") + dump("Before CSE (cse)", "func.func @f()");
  CHECK(stagesOf(folder.write("a.log", log)) ==
        std::vector<std::string>{"0 @f before cse", "0 @g before cse", "0 @f before licm (after cse)",
                                 "0 main before dce (after licm)", "0 main dce", "0 @f before cse"});
}

TEST_CASE("whole modules in a tree are ordered function by function") {
  const TempFolder tree;
  const std::string module = "module {\n  func.func @z()\n  func.func @a()\n}\n";
  for (const std::string name : {"a", "z"}) {
    for (const std::string file : {"0_0_p", "0_1_q"}) {
      tree.write(fmt::format("builtin_module_m/func_func_{}/{}.mlir", name, file),
                 fmt::format("// -----// IR Dump After P ({}) ('func.func' operation: @{}) //----- //\n{}",
                             file.back(), name, module));
    }
  }
  CHECK(stagesOf(tree.path()) ==
        std::vector<std::string>{"0 main p @z", "0 main q @z", "0 main p @a", "0 main q @a"});
}

TEST_CASE("functions of one name in two modules have a track each") {
  const TempFolder folder;
  const std::string whole =
      "// -----// IR Dump After O (o) //----- //\nmodule {\n  gpu.module @a {\n    gpu.func @k()\n"
      "  }\n  gpu.module @b {\n    gpu.func @k()\n  }\n}\n\n";
  const std::string p = dump("After P (p)", "gpu.func @k()");
  const std::string q = dump("After Q (q)", "gpu.func @k()");
  CHECK(stagesOf(folder.write("turns.log", whole + p + q + p + q)) ==
        std::vector<std::string>{"0 main o", "0 @a/@k p", "0 @a/@k q", "0 @b/@k p", "0 @b/@k q"});
  CHECK(stagesOf(folder.write("threads.log", whole + p + p + q + q)) ==
        std::vector<std::string>{"0 main o", "0 @a/@k p", "0 @b/@k p", "0 @a/@k q", "0 @b/@k q"});
}

TEST_CASE("a dump that lacks its end says so in its name") {
  const TempFolder folder;
  const std::string whole = dump("After CSE (cse)", "module");
  CHECK(stagesOf(folder.write("a.log", whole + whole.substr(0, whole.rfind('}')))) ==
        std::vector<std::string>{"0 main cse", "0 main cse (cut short)"});
}

TEST_CASE("numbered files without banners are one compilation, and any other file its own") {
  const TempFolder folder;
  for (const char* name : {"10_late.mlir", "2_early.mlir", "input.mlir"}) folder.write(name, "module {\n}\n");
  folder.write("make.py", "module {\n}\n");
  CHECK(stagesOf(folder.path()) == std::vector<std::string>{"0 main early", "0 main late", "1 main input"});
}

}  // namespace
}  // namespace irnav::testing

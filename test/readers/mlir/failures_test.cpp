// Failed passes, crashes and reproducers, and the other things that real compilers leave in logs and folders.
#include "testing/testing.h"

namespace irnav::testing {
namespace {

constexpr std::string_view kBeforeUnroll = R"(// -----// IR Dump Before Unroll (unroll) //----- //
func.func @f(%arg0: f32) {
  %0 = math.exp %arg0 : f32
  %1 = math.exp %0 : f32
  return
}

)";

Value inPath(const std::string& path) { return Value::map({{"path", path}}); }

TEST_CASE(
    "a failed pass is explained by its message, its operation, that one's history and the user's line") {
  const std::string error = "model.py:7:3: error: 'x.exp' op is not supported\n  y = exp(x)\n  ^\n";
  const bool withThreads = GENERATE(false, true);
  const Fixture fixture(R"(//- passes.log
// -----// IR Dump After CSE (cse) //----- //
func.func @f(%arg0: f32) {
  «origin»%0 = math.exp %arg0 : f32 loc("model.py":7:3)
  %1 = math.exp %0 : f32 loc("model.py":8:3)
  return
}

)" + (withThreads ? "" : error) +
                        R"(// -----// IR Dump After LowerPass Failed: lower{level=2 } //----- //
func.func @f(%arg0: f32) {
  «blamed»%0 = x.exp %arg0 : f32 loc("model.py":7:3)
  %1 = x.exp %0 : f32 loc("model.py":8:3)
  return
}

)" + (withThreads ? error : ""));
  const Value explained = ask("explain", inPath(fixture.path("passes.log")));
  CHECK(explained["message"] == "'x.exp' op is not supported");
  CHECK(explained["pass"]["name"] == "lower");
  CHECK(explained["node"]["line"] == fixture.at("blamed")["line"]);
  CHECK(explained["source"]["line"] == 7);
  CHECK(placesOf(explained["pass"]["history"]) ==
        std::vector{fixture.places("origin")[0], fixture.places("blamed")[0]});
  const Value stages = ask("stages", inPath(fixture.path("passes.log")));
  CHECK(stages.at(1)["name"] == "lower (failed)");
  CHECK(stages.at(1)["failure"]["message"] == explained["message"]);
  CHECK(contains(askForText("stages", inPath(fixture.path("passes.log"))),
                 "failed: 'x.exp' op is not supported"));
}

TEST_CASE("without locations, all operations that fit the message are candidates") {
  const TempFolder folder;
  const std::string log = folder.write(
      "a.log", std::string(kBeforeUnroll) + "in.mlir:3:8: error: failed to legalize operation 'math.exp'\n");
  const Value explained = ask("explain", inPath(log));
  CHECK(explained["node"] == Value());
  CHECK(linesOf(explained["candidates"]) == std::vector{3, 4});
  CHECK(explained["pass"]["name"] == "unroll");
}

TEST_CASE("a crash belongs to the pass whose input was dumped last, and a log that just ends has none") {
  const TempFolder folder;
  const std::string crashed = folder.write(
      "crashed.log", std::string(kBeforeUnroll) +
                         "opt: Unroll.cpp:88: void unroll(): Assertion `trips > 0' failed.\nStack dump:\n");
  const std::string text = askForText("explain", inPath(crashed));
  CHECK(text.starts_with("The pass unroll crashed.\nopt: Unroll.cpp:88"));
  CHECK(ask("stages", inPath(crashed)).at(0)["failure"]["kind"] == "crashed");
  CHECK(ask("explain", inPath(folder.write("fine/finished.log", kBeforeUnroll))) == Value::list());
}

TEST_CASE("a reproducer is named, and is no output") {
  const TempFolder folder;
  const std::string resources =
      "module {\n}\n\n{-#\n  external_resources: {\n    mlir_reproducer: {\n      pipeline: "
      "\"builtin.module(unroll)\",\n"
      "      disable_threading: true\n    }\n  }\n#-}\n";
  const std::string log = folder.write(
      "a.log", std::string(kBeforeUnroll) + resources +
                   "in.mlir:0:0: error: Failures have been detected while processing an MLIR pass pipeline\n"
                   "in.mlir:0:0: note: Pipeline failed while executing `Unroll`: reproducer generated at "
                   "`/data0/r.mlir`\n");
  CHECK(ask("stages", inPath(log)).at(1)["name"] == "reproducer");
  CHECK(ask("explain", inPath(log))["pass"]["reproducer"] == "/data0/r.mlir");
  CHECK(ask("explain", inPath(folder.write("r.mlir", resources)))["pass"]["pipeline"] ==
        "builtin.module(unroll)");
}

TEST_CASE("names that custom syntax declares are not unresolved") {
  const Fixture fixture(R"(//- app.mlir
module @app attributes {affinity = #hal.device.affinity<@cpu>} {
  util.global private @cpu : !hal.device
  vm.import private @wait(%ticks : i64, %flags : i32 ...) -> i32
  util.func @layout(%arg0: index) {
    %0:2 = stream.resource.pack slices({
      [0, 3] = %arg0,
      [2, 5] = «missing»%nowhere
    }) : index
    util.return
  }
}
)");
  const Value findings = ask("check", inPath(fixture.path("app.mlir")));
  CHECK(findings["unparsed"] == Value::list());
  CHECK(placesOf(findings["unresolved"]) == fixture.places("missing"));
}

TEST_CASE("Triton's inner banners, pointer tensors and cache folders are read") {
  const std::string kernel =
      "module {\n  tt.func @k(%p: tensor<4x2x!tt.ptr<f16>, #ttg.blocked<{order = [0]}>>) {\n"
      "    %0 = tt.load %p : tensor<4x2x!tt.ptr<f16>, #ttg.blocked<{order = [0]}>>\n    tt.return\n  }\n}\n";
  const TempFolder folder;
  const std::string log =
      folder.write("a.log", "// -----// SoftwarePipeliner internal IR Dump After: LowerLoops\n" + kernel);
  CHECK(ask("stages", inPath(log)).at(0)["name"] == "LowerLoops");
  const Value load = ask("describe", position(log, 4));
  CHECK(toJson(load["shape"]) == "[4,2]");
  CHECK(load["type"] == "f16");

  for (const char* name : {"cache/k.ttgir", "cache/k.ttir", "cache/k.source"}) folder.write(name, kernel);
  folder.write("cache/k.llir", "; ModuleID = 'LLVMDialectModule'\n");
  const Value stages = ask("stages", inPath(folder.path("cache/k.ttir")));
  REQUIRE(stages.size() == 3);
  CHECK(stages.at(0)["name"] == "source");
  CHECK(stages.at(2)["name"] == "ttgir");
  CHECK(contains(warningsOf("stages", inPath(folder.path("cache"))), "k.llir is left out"));
}

TEST_CASE("XLA's HLO files are named as left out") {
  const TempFolder folder;
  const std::string hlo = folder.write("module_0006.jit_f.before_optimizations.txt", "HloModule jit_f\n");
  CHECK(contains(errorOf("check", inPath(hlo)), "HLO"));
  CHECK(contains(errorOf("stages", inPath(folder.path())), "HLO"));
  folder.write("module_0006.jit_f/module.mlir", "module {\n}\n");
  CHECK(contains(warningsOf("stages", inPath(folder.path())),
                 "before_optimizations.txt is left out as XLA's HLO"));
}

}  // namespace
}  // namespace irnav::testing

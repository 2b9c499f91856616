#include "symptom_testing.h"

namespace irnav::testing {

TEST_CASE("compilations names the argument that changed, tensor or not") {
  const Value rows = ask("compilations", at(example("recompile")));
  CHECK(textsOf(rows, "cause") == Words{"first call", "words (6, 2, 8) → (9, 2, 8)",
                                        "words (9, 2, 8) → (12, 2, 8)", "temperature 1 → 0.5"});
  CHECK(textsOf(rows.at(3)["inputs"], "name") == Words{"words", "temperature"});
  CHECK(rows.at(3)["compared_with"] == Value(2));
}

TEST_CASE("a compilation is compared with the nearest one of its own function") {
  std::string stages;
  int counter = 0;
  const auto compile = [&](const std::string& function, const std::string& type,
                           const std::string& constant) {
    const std::string entry = "@" + function + "_1";
    const std::string head = "# IR entry: " + entry + "\n# Params:\n%para1_x: ";
    const std::string body =
        "subgraph " + entry + "() {\n  %0(r) = call @inner_2(%para1_x, " + constant + ")\n  Return(%0)\n}\n";
    stages += "//- 00_bootstrap_00" + std::to_string(10 + counter++) + ".ir\n" + head +
              "<null>\n%para2_k: <null>\n" + body;
    stages += "//- 01_type_inference_00" + std::to_string(10 + counter++) + ".ir\n" + head + "<Tensor[" +
              type + "], (2)>\n" + body;
  };
  compile("f", "Float32", "Bool(1)");
  compile("g", "Int32", "Bool(1)");
  compile("f", "Float16", "Bool(1)");
  compile("f", "Float32", "Bool(0)");
  compile("f", "Float32", "Bool(0)");
  const Fixture run(stages);
  CHECK(textsOf(ask("compilations", at(run.path())), "cause") ==
        Words{"first call", "first call", "x Float32 (2) → Float16 (2)  since #0", "k True → False  since #0",
              "the arguments of #3, so a new object or a changed setting"});
}

TEST_CASE("ops by source takes a folder's largest compilation, and counts the copies of an unrolled line") {
  const Value rows = ask("ops", with(at(example("recompile/dump")), "by", "source"));
  CHECK(fileAndLine(rows.at(0)["source"]) == "train.py:15");
  CHECK(rows.at(0)["copies"] == Value(11));
  CHECK(rows.at(1)["copies"].isNull());
}

TEST_CASE("the overview reports an MLIR pass that failed") {
  const TempFolder run;
  const Value overview =
      ask("overview", at(run.write("passes.mlir", R"(in.mlir:2:8: error: 'x.exp' op is not supported
// -----// IR Dump After Lower Failed (lower) //----- //
func.func @f(%arg0: f32) -> f32 {
  %0 = "x.exp"(%arg0) : (f32) -> f32
  return %0 : f32
}
)")));
  CHECK(overview["failure"]["message"] == Value("'x.exp' op is not supported"));
  CHECK(overview["next"].at(0)["method"] == Value("explain"));
}

TEST_CASE("the overview leads with the command for what looks wrong") {
  const auto firstCommand = [](const std::string& run) {
    return ask("overview", at(run))["next"].at(0)["method"];
  };
  CHECK(firstCommand(example("index-error")) == Value("explain"));
  CHECK(firstCommand(example("shape-error")) == Value("explain"));
  CHECK(firstCommand(example("recompile")) == Value("compilations"));
  CHECK(firstCommand(example("attention/dump")) == Value("profile"));
  CHECK(firstCommand(example("parallel-mlp")) == Value("verify"));
  CHECK(firstCommand(example("lenet")) == Value("stages"));
  const CopiedRun run("attention-recomputed");
  run.write("train.log",
            "loss_scale is inf by design\nepoch: 1 step: 1, loss is 0.5\nepoch: 1 step: 2, loss is nan\n");
  CHECK(ask("overview", at(run.path()))["nonfinite_loss"]["line"] == Value(3));
  CHECK(firstCommand(run.path()) == Value("nonfinite"));
}

TEST_CASE("the overview and describe know of a run's tensors") {
  const Value run = at(example("nan-gradient"));
  CHECK(ask("overview", run)["tensors"].size() == 1);
  CHECK(has(textsOf(ask("overview", run)["next"], "method"), "nonfinite"));
  const Value cause = ask("nonfinite", run).at(0);
  const Value place = position(cause["path"].string(), static_cast<int>(cause["line"].integer()));
  CHECK(!ask("describe", place)["values"].isNull());
  CHECK(contains(askForText("describe", place), " in step "));
}

TEST_CASE("the overview of a healthy run indexes no stage") {
  Workspace workspace;
  CHECK(ask(workspace, "overview", at(example("attention")))["plan"]["peak"].integer() > 0);
  CHECK(workspace.usage().scans == 0);
}

TEST_CASE("the overview's commands are safe to paste, and an empty folder says how to dump") {
  const CopiedRun runs("index-error");
  runs.add("attention", "it's $(here)");
  CHECK(contains(askForText("overview", at(runs.path("it's $(here)")), runs.path()),
                 R"(irnav profile 'it'\''s $(here)')"));
  CHECK(ask("overview", at(runs.path()))["dumps"]["runs"].size() == 2);
  const TempFolder empty;
  CHECK(contains(errorOf("overview", at(empty.path())), "MS_DEV_SAVE_GRAPHS"));
}

}  // namespace irnav::testing

#include "symptom_testing.h"

namespace irnav::testing {
namespace {

constexpr int64_t kPlannedPeak = 7901184;  // summed from the plan's table by a separate script
constexpr int64_t kScoreBytes = int64_t{4} * 256 * 256 * 4;

int64_t sumOfBytes(const Value& rows) {
  int64_t sum = 0;
  for (const Value& row : rows.items()) sum += row["bytes"].integer();
  return sum;
}

bool isWithinPercent(int64_t estimate, int64_t truth, int64_t percent) {
  return std::abs(estimate - truth) * 100 <= truth * percent;
}

}  // namespace

TEST_CASE("memory gives the plan's peak and what is alive there, from any path in the run") {
  const std::string place = GENERATE("attention", "attention/dump", "attention/dump/21_validate_0076.ir",
                                     "attention/dump/CPU_somas_tensor_offset_0.ir");
  const Value report = ask("memory", at(example(place)));
  CHECK(report["estimated"] == Value(false));
  CHECK(report["peak"] == Value(kPlannedPeak));
  CHECK(sumOfBytes(report["live"]) == kPlannedPeak);
  CHECK(sumOfBytes(report["lines"]) == kPlannedPeak);
  const Value& largest = report["live"].at(0);
  CHECK(largest["op"] == Value("Softmax"));
  CHECK(largest["bytes"] == Value(kScoreBytes));
  CHECK(fileAndLine(largest["source"]) == "train.py:21");
  CHECK(largest["cell"] == Value("blocks.0"));
  CHECK(report["node"]["phase"] == Value("backward"));
}

TEST_CASE("what recomputation would free, and has freed, agrees with a run that recomputes") {
  const Value plain = ask("memory", at(example("attention")));
  const Value recomputed = ask("memory", at(example("attention-recomputed")));
  const int64_t truth = plain["peak"].integer() - recomputed["peak"].integer();
  REQUIRE(textsOf(plain["would_free"], "cell").size() >= 2);
  const Value first = plain["would_free"].at(0);
  const Value second = plain["would_free"].at(1);
  CHECK(Words{first["cell"].string(), second["cell"].string()} == Words{"blocks.0", "blocks.1"});
  CHECK(isWithinPercent(first["bytes"].integer() + second["bytes"].integer(), truth, 5));
  // The last block is made again just where the peak is.
  CHECK(!has(textsOf(plain["would_free"], "cell"), "blocks.2"));
  CHECK(plain["freed"].isNull());
  CHECK(isWithinPercent(recomputed["freed"].integer(), truth, 5));
}

TEST_CASE("without a usable plan, memory is an estimate and says so") {
  const CopiedRun run("attention");
  SECTION("there is none") {
    run.remove(kPlanFile);
    CHECK(contains(askForText("memory", at(run.path())), "set_memory"));
  }
  SECTION("it is of another run") {
    run.add("attention-recomputed/" + std::string(kPlanFile), kPlanFile);
    CHECK(contains(warningsOf("memory", at(run.path())), "is of another run"));
  }
  SECTION("it is no plan") {
    run.write(kPlanFile, "All Parameters:\n");
    CHECK(contains(warningsOf("memory", at(run.path())), "no table of tensors"));
  }
  const Value report = ask("memory", at(run.path()));
  CHECK(report["estimated"] == Value(true));
  CHECK(askForText("memory", at(run.path())).starts_with("Estimated peak"));
  CHECK(isWithinPercent(report["peak"].integer(), kPlannedPeak, 15));
  CHECK(report["live"].at(0)["op"] == Value("Softmax"));
}

TEST_CASE("a plan without its graphs still gives the peak and the kernels' names") {
  const TempFolder folder;
  folder.write(kPlanFile, readFile(example("attention/" + std::string(kPlanFile))));
  const Value report = ask("memory", at(folder.path()));
  CHECK(report["peak"] == Value(kPlannedPeak));
  CHECK(report["live"].at(0)["op"] == Value("Softmax"));
  CHECK(contains(warningsOf("memory", at(folder.path())), "no kernel graph"));
}

TEST_CASE("an estimate counts a reshaped tensor once, and frees a result after its last reader") {
  const Fixture stage(R"(# IR entry: @f
subgraph @f(%para1_x) {
  %0(a) = PrimFunc_Neg(%para1_x)
      : (<Tensor[Float32], (100)>) -> (<Tensor[Float32], (100)>)
  %1(b) = PrimFunc_Reshape(%0, (I64(10), I64(10)))
      : (<Tensor[Float32], (100)>, <Tuple[Int64*2], TupleShape(NoShape, NoShape)>) -> (<Tensor[Float32], (10, 10)>)
  %2(c) = PrimFunc_Cast(%1, I64(42))
      : (<Tensor[Float32], (10, 10)>, <Int64, NoShape>) -> (<Tensor[Float16], (10, 10)>)
  %3(d) = PrimFunc_Neg(%2)
      : (<Tensor[Float16], (10, 10)>) -> (<Tensor[Float16], (10, 10)>)
  Return(%3)
      : (<Tensor[Float16], (10, 10)>)
}
)");
  CHECK(ask("memory", at(stage.path("00_stage_0000.ir")))["curve"] == Value::list({400, 400, 600, 400}));
}

TEST_CASE("an estimate says what it cannot see") {
  CHECK(contains(errorOf("memory", at(example("shape-error"))), "cannot be estimated"));
  const TempFolder alone;
  const std::string calls = alone.write("a.ir", readFile(controlFlow()));
  CHECK(contains(warningsOf("memory", at(calls)), "made inside"));
}

TEST_CASE("the curve's picture keeps source text as text") {
  const CopiedRun run("attention");
  for (const std::string& file : filesUnder(run.path())) {
    std::string text = readFile(file);
    constexpr std::string_view kCall = "softmax(scores)";
    for (size_t at = text.find(kCall); at != std::string::npos; at = text.find(kCall, at))
      text.replace(at, kCall.size(), "</text><b>&....");
    run.write(relativePath(file, run.path()), text);
  }
  const std::string svg = askForText("memory", with(at(run.path()), "format", "svg"));
  CHECK(svg.starts_with("<svg "));
  CHECK(contains(svg, "&lt;/text&gt;&lt;b&gt;&amp;"));
  CHECK(contains(errorOf("memory", with(at(run.path()), "format", "png")), "text or svg"));
}

}  // namespace irnav::testing

#include "stage_testing.h"

namespace irnav::testing {
namespace {

constexpr std::string_view kTidyRun = R"(
//- 00_parse_0000.ir
  %0(a) = ReLU(%para1_x)
  «from»%1(b) = Log(%0)
  Return(%1)
//- 01_idle_0001.ir
  %0(a) = ReLU(%para1_x)
  %1(b) = Log(%0)
  Return(%1)
//- 02_grow_0002.ir
  %0(a) = ReLU(%para1_x)
  «to»%1(b) = Log(%0)
  %2(c) = Neg(%1)
  Return(%2)
)";

void cutBefore(const Stages& run, std::string_view name, std::string_view text) {
  const std::string whole = readFile(run.path(name));
  run.write(name, whole.substr(0, whole.find(text)));
}

}  // namespace

TEST_CASE("a node is not lost in a stage that was cut short") {
  const Stages run(kTidyRun);
  cutBefore(run, "01_idle_0001.ir", "  %1(b)");
  CHECK(placesOf(ask("next_stage", run.at("from"))) == run.places("to"));
  CHECK(filesOf(ask("history", run.at("to"))) == Strings{"00_parse_0000.ir", "02_grow_0002.ir"});
  const Value folder = Value::map({{"path", run.path()}});
  const Value files =
      Value::map({{"from", run.path("00_parse_0000.ir")}, {"to", run.path("01_idle_0001.ir")}});
  for (const std::string& warning :
       {warningsOf("next_stage", run.at("from")), warningsOf("stages", folder), warningsOf("diff", files)}) {
    CHECK(contains(warning, "01_idle_0001.ir"));
    CHECK(contains(warning, "cut short"));
  }
}

TEST_CASE("a half-written last stage is not said to have removed a node") {
  const Stages run(kTidyRun);
  cutBefore(run, "02_grow_0002.ir", "  %1(b)");
  CHECK(contains(ask("next_stage", run.at("from")).at(0)["evidence"].string(), "cut short"));
}

TEST_CASE("a failure that was cut short says that its stack may be too") {
  const std::string whole = readFile(example("shape-error/rank_0/om/analyze_fail.ir"));
  const TempFolder folder;
  for (const size_t end : {whole.rfind("#------------------------>"), whole.rfind("subgraph attr:")}) {
    const Value file = Value::map({{"path", folder.write("analyze_fail.ir", whole.substr(0, end))}});
    CHECK(contains(warningsOf("explain", file), "cut short"));
  }
}

TEST_CASE("a backup with a prefix is a copy, not a second run") {
  const Stages run(kTidyRun);
  run.write(GENERATE("#01_idle_0001.ir#", "Copy of 01_idle_0001.ir", "old_01_idle_0001.ir"),
            readFile(run.path("01_idle_0001.ir")));
  CHECK(placesOf(ask("next_stage", run.at("from"))) == run.places("to"));
  CHECK(warningsOf("next_stage", run.at("from")).empty());
}

TEST_CASE("a renamed copy stands for its stage, and a renamed file that equals none leads nowhere") {
  const Stages run(kTidyRun);
  const std::string text = readFile(run.path("00_parse_0000.ir"));
  const auto line = static_cast<int>(run.at("from")["line"].integer());
  CHECK(placesOf(ask("next_stage", position(run.write("bug.ir", text), line))) == run.places("to"));
  const Value stray = position(run.write("stray.ir", text + "\n\n"), line);
  CHECK(ask("previous_stage", stray) == Value::list());
  CHECK(contains(warningsOf("previous_stage", stray), "stray.ir has no place among the stages"));
}

TEST_CASE("renamed files can be followed into each other, and ranks cannot") {
  const Stages run(kTidyRun);
  const auto followBetween = [&](std::string_view from, std::string_view to) {
    return linesOf(follow(run.write(from, readFile(run.path("00_parse_0000.ir"))),
                          static_cast<int>(run.at("from")["line"].integer()),
                          run.write(to, readFile(run.path("02_grow_0002.ir")))));
  };
  CHECK(followBetween("mail/before.ir", "mail/after.ir") == linesOf(Value::List{run.at("to")}));
  CHECK(followBetween("rank_0/00_parse_0000.ir", "rank_1/00_parse_0000.ir").empty());
}

}  // namespace irnav::testing

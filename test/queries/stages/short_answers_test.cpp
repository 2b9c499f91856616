// Long answers fold, say so, and stay true.
#include <fmt/format.h>

#include "queries/stages/stage_testing.h"
#include "text/page.h"

namespace irnav::testing {
namespace {

// A chain of layers, each with one operator. `odd` is that of layer 7.
std::string layeredStage(size_t layers, std::string_view op, std::string_view odd = {}, int size = 2) {
  const std::string type = fmt::format("<Tensor[Float32], ({})>", size);
  std::string text = fmt::format("# IR entry: @net_1\n%para1_x: {}\n\nsubgraph @net_1() {{\n", type);
  for (size_t at = 0; at < layers; ++at) {
    text += fmt::format(
        "  %{0}(a) = {1}({2})\n      : ({3}) -> ({3})\n      # Scope: (Default/layers-CellList/{0}-Block)\n",
        at, at == 7 && !odd.empty() ? odd : op, at == 0 ? "%para1_x" : fmt::format("%{}", at - 1), type);
  }
  return text + fmt::format("  Return(%{})\n}}\n", layers - 1);
}

void writeRank(const TempFolder& folder, std::string_view run, int rank, size_t stages = 3, int size = 2) {
  const Strings names = {"00_parse_0000.ir", "01_inline_0001.ir", "02_validate_0002.ir"};
  for (size_t at = 0; at < stages; ++at)
    folder.write(fmt::format("{}/rank_{}/{}", run, rank, names[at]), layeredStage(at + 1, "Neg", {}, size));
}

size_t timesIn(std::string_view text, std::string_view part) {
  size_t count = 0;
  for (size_t at = text.find(part); at != std::string_view::npos; at = text.find(part, at + 1)) ++count;
  return count;
}

}  // namespace

TEST_CASE("a change that repeats in every layer is shown once, and one that does not stands out") {
  const TempFolder folder;
  Value arguments = Value::map({{"from", folder.write("00_a_0000.ir", layeredStage(24, "Neg"))},
                                {"to", folder.write("01_b_0001.ir", layeredStage(24, "Exp", "Log"))}});
  const std::string text = askForText("diff", arguments);
  CAPTURE(text);
  CHECK(timesIn(text, "= Neg") == 1);
  CHECK(contains(text, "×23"));
  CHECK(contains(text, "only in Default/layers-CellList/7-Block"));
  CHECK(contains(text, "--unfold"));
  CHECK(timesIn(askForText("diff", arguments.set("unfold", true)), "= Neg") == 23);
}

TEST_CASE("ranks that are alike are shown once, and the others by what sets them apart") {
  const TempFolder folder;
  for (int rank = 0; rank < 12; ++rank) writeRank(folder, "a", rank, rank == 9 ? 2 : 3, rank == 11 ? 4 : 2);
  Value arguments = Value::map({{"path", folder.path("a")}, {"changed", true}});
  const std::string text = askForText("stages", arguments);
  CAPTURE(text);
  CHECK(text.starts_with("ranks 0-8, 10: compilation 0"));
  CHECK(timesIn(text, "00_parse") == 1);
  CHECK(contains(text, "rank_9, as rank_0 except"));
  CHECK(contains(text, "other operators, types or settings"));
  CHECK(ask("stages", arguments).size() == 35);
  CHECK(timesIn(askForText("stages", arguments.set("unfold", true)), "00_parse") == 12);
  CHECK(askForText("ops", Value::map({{"path", folder.path("a")}})).starts_with("ranks 0-8, 10, 11\n"));
}

TEST_CASE(
    "ranks are alike despite their groups, peers and slices, but not with another constant or attribute") {
  const TempFolder folder;
  for (int rank = 0; rank < 6; ++rank) {
    const Strings heads = {
        fmt::format("StridedSlice(%para1_x, (I64({})), (I64({})), (I64(1)))", 2 * rank, 2 * rank + 2),
        fmt::format("Sub(%0, Tensor(shape=[], dtype=Int32, value={}))", 10 * rank),
        fmt::format("Mul(%1, Tensor(shape=[], dtype=Float32, value={}))", rank == 2 ? 0.5 : 0.25),
        fmt::format(R"(AllReduce(%2) primitive_attrs: {{group: "2-{0}", group_ranks: "{0}-{1}", op: "{2}"}})",
                    rank, rank ^ 1, rank == 4 ? "max" : "sum"),
        fmt::format("Send(%3) primitive_attrs: {{dest_rank: I64({}), sr_tag: I64(0)}}", rank + 6)};
    std::string text = "# IR entry: @net_1\n%para1_x: <Tensor[Float32], (12)>\n\nsubgraph @net_1() {\n";
    for (size_t at = 0; at < heads.size(); ++at)
      text += fmt::format("  %{}(a) = {}\n      : (<null>) -> (<Tensor[Float32], (2)>)\n", at, heads[at]);
    folder.write(fmt::format("rank_{}/00_validate_0000.ir", rank), text + "  Return(%4)\n}\n");
  }
  const std::string stages = askForText("stages", Value::map({{"path", folder.path()}}));
  CAPTURE(stages);
  CHECK(stages.starts_with("ranks 0, 1, 3, 5: compilation 0"));
  CHECK(timesIn(stages, "other operators, types or settings") == 2);
  CHECK(
      contains(askForText("comm", Value::map({{"path", folder.path()}, {"all_ranks", true}})), "0, 1, 3, 5"));
}

TEST_CASE("find shows the nodes of equal stages once") {
  const TempFolder folder;
  folder.write("00_a_0000.ir", layeredStage(2, "Neg"));
  folder.write("01_b_0001.ir", layeredStage(2, "Neg"));
  folder.write("02_c_0002.ir", "\n" + layeredStage(2, "Neg"));
  folder.write("03_d_0003.ir", layeredStage(2, "Neg", {}, 4));
  Value arguments = Value::map({{"path", folder.path()}, {"op", "Neg"}});
  const std::string text = askForText("find", arguments);
  CAPTURE(text);
  CHECK(timesIn(text, "= Neg") == 4);
  CHECK(contains(text, "the same in 2 more stages, up to c"));
  CHECK(ask("find", arguments).size() == 8);
  CHECK(timesIn(askForText("find", arguments.set("unfold", true)), "= Neg") == 8);
}

TEST_CASE("a page that is cut to its room keeps its end and its errors") {
  Page page;
  for (int number = 0; number < 100; ++number)
    page.line().add(std::to_string(number), number == 50 ? TokenKind::Error : TokenKind::Plain);
  page.room = 20;
  page.cutToRoom();
  CHECK(contains(page.text(), "8\n50\n… 80 lines left out here; --unfold shows them\n90\n"));
}

TEST_CASE("a diff of two runs names the ranks that are missing, short or different") {
  const TempFolder folder;
  for (int rank = 0; rank < 6; ++rank) writeRank(folder, "a", rank);
  writeRank(folder, "b", 0);
  writeRank(folder, "b", 4, 1);
  writeRank(folder, "b", 5, 3, 4);
  const std::string text =
      askForText("diff", Value::map({{"from", folder.path("a")}, {"to", folder.path("b")}}));
  CAPTURE(text);
  CHECK(contains(text, "3 of 7 stages differ, all in rank 5"));
  CHECK(contains(text, "ranks 1-3: missing from the second run"));
  CHECK(contains(text, "rank 4: short in the second run, which ends at parse, 2 stages early"));
  const Value ranks = diff(folder.path("b"), folder.path("a"))["ranks"];
  CHECK(column(ranks, "rank") == Strings{"rank_1", "rank_2", "rank_3", "rank_4"});
  CHECK(ranks.at(3)["from"].integer() == 1);
}

TEST_CASE("a cut list of counts invents no removal and no total") {
  const TempFolder folder;
  const std::string path = folder.write("00_a_0000.ir", layeredStage(9, "Neg", "Exp"));
  folder.write("01_b_0001.ir", layeredStage(9, "Neg", "Exp"));
  for (const int limit : {4, 5}) {
    const std::string text = askForText("ops", Value::map({{"path", folder.path()}, {"limit", limit}}));
    CHECK(contains(text, "the list is cut in this stage"));
    CHECK_FALSE(contains(text, "  -1 "));
  }
  CHECK(contains(askForText("ops", Value::map({{"path", path}})), "10  in all"));
  CHECK(contains(askForText("ops", Value::map({{"path", path}, {"limit", 1}})), "8  in these rows"));
}

TEST_CASE("using another parameter of the same type is a difference") {
  const auto [pattern, one, other] = GENERATE(table<std::string, std::string, std::string>({
      {"subgraph @net_1() {{\n  Return({})\n}}\n", "%para1_x", "%para2_y"},
      {"# IR entry: @net_1\n%para1_CNode_1: <Int64>\n%para2_CNode_2: <Int64>\nsubgraph @net_1() {{\n  "
       "Return({})\n}}\n",
       "%para1_CNode_1", "%para2_CNode_2"},
      {"# IR entry: @net_1\n%para1_7: <Int64>\n%para2_8: <Int64>\nsubgraph @net_1() {{\n  Return({})\n}}\n",
       "%para1_7", "%para2_8"},
      {"func.func @f(%arg0: f32, %arg1: f32) -> f32 {{\n  return {} : f32\n}}\n", "%arg0", "%arg1"},
  }));
  const TempFolder folder;
  const Value changed = diff(folder.write("a/x.txt", fmt::format(fmt::runtime(pattern), one)),
                             folder.write("b/x.txt", fmt::format(fmt::runtime(pattern), other)))["changed"];
  CAPTURE(pattern);
  REQUIRE(changed.size() == 1);
  CHECK(strings(changed.at(0)["details"]) == Strings{fmt::format("operand 1: {} → {}", one, other)});
}

TEST_CASE("explain names an archive that is all a folder holds") {
  const TempFolder folder;
  folder.write("run.tar.gz", "\x1F\x8B\x08");
  CHECK(contains(errorOf("explain", Value::map({{"path", folder.path()}})), "gzip archive: unpack it first"));
  folder.write("00_a_0000.ir", layeredStage(1, "Neg"));
  CHECK(errorOf("explain", Value::map({{"path", folder.path()}})).empty());
}

}  // namespace irnav::testing

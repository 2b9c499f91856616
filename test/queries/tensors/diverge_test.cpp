#include <filesystem>
#include <fstream>

#include "queries/tensors/tensor_testing.h"

namespace irnav {
namespace {

using namespace testing;

Value runsAt(const std::string& good, const std::string& bad) {
  return Value::map({{"from", good}, {"to", bad}});
}
std::string divergencesIn(const TempFolder& good, const TempFolder& bad) {
  return causesOf(ask("diverge", runsAt(good.path(), bad.path())));
}

TEST_CASE("kernels are paired by following, where added ones renumber them") {
  const Value runs = runsAt(example("values-good"), example("values-bad"));
  const Value found = ask("diverge", runs);
  // Two more Mul come first, and cancel each other.
  REQUIRE(causesOf(found) == "Mul added");
  CHECK(found.at(0)["source"]["line"] == Value(22));
  CHECK(found.at(0)["counterpart"]["op"] == Value("Div"));
  CHECK(std::abs(found.at(0)["error"].real() - 0.1) < 1e-6);
  CHECK(ask("diverge", runsAt(example("values-bad"), example("values-good"))).at(0)["cause"] ==
        Value("rewired"));
  CHECK(ask("diverge", runsAt(example("values-good"), example("values-good"))) == Value::list());
}

TEST_CASE("Float16 rounding is within the tolerance of later kernels, unless one is set") {
  // The first step has the same data, and the second has other data.
  Value runs = runsAt(example("values-good"), example("nan-overflow"));
  const Value found = ask("diverge", runs);
  CHECK(causesOf(found) == "MatMul input");
  CHECK(found.at(0)["step"] == Value(1));
  CHECK(ask("diverge", runs.set("tolerance", "1e-6")).at(0)["step"] == Value(0));
  CHECK(ask("diverge", runs.set("tolerance", 0)).at(0)["op"] == Value("MatMul"));
  CHECK(contains(errorOf("diverge", runs.set("tolerance", "much")), "must be a number"));
}

TEST_CASE("the weight, constant or kernel that differs is the cause, and its readers are not") {
  const std::vector<std::string> graph = {"Mul(%x, %w)", "Add(%0, C)", "Neg(%1)"};
  const MadeRun good(graph);
  const MadeRun bad(graph);
  MadeRun::Tensors tensors = {{"%x", {1, 1}}, {"%w", {1, 2}}, {"C", {1e-8F, 1e-8F}},
                              {"%0", {1, 2}}, {"%1", {1, 2}}, {"%2", {-1, -2}}};
  good.dump(0, tensors);
  const auto causesWith = [&](MadeRun::Tensors changed) {
    changed.merge(tensors);
    bad.dump(0, changed);
    return divergencesIn(good, bad);
  };
  SECTION("a weight") {
    CHECK(causesWith({{"%w", {2, 1}}, {"%0", {2, 1}}, {"%1", {2, 1}}, {"%2", {-2, -1}}}) == "Mul weight");
    const std::string text = askForText("diverge", runsAt(good.path(), bad.path()));
    CHECK(contains(text, "the weight w differs"));
    CHECK(contains(text, "transposed"));
  }
  SECTION("a constant") {
    CHECK(causesWith({{"C", {1, 1}}, {"%1", {2, 3}}, {"%2", {-2, -3}}}) == "Add constant");
  }
  SECTION("an epsilon") {
    CHECK(causesWith({{"C", {1e-6F, 1e-6F}}, {"%1", {1.000001F, 2}}, {"%2", {-1.000001F, -2}}}) ==
          "Add constant (slight)");
  }
  SECTION("a kernel") { CHECK(causesWith({{"%1", {1, kNan}}, {"%2", {-1, kNan}}}) == "Add kernel"); }
  SECTION("rounding") { CHECK(causesWith({{"%1", {1.000001F, 2}}, {"%2", {-1.00005F, -2}}}).empty()); }
  SECTION("rounding that grows") {
    CHECK(causesWith({{"%1", {1.00001F, 2}}, {"%2", {-1.0005F, -2}}}) == "Neg drift");
  }
  SECTION("values that meet again") { CHECK(causesWith({{"%1", {5, 5}}}).empty()); }
}

TEST_CASE("a sum that cancels may be nothing but rounding") {
  const MadeRun good({"Exp(%x)", "Sub(%0, %w)"});
  const MadeRun bad({"Exp(%x)", "Sub(%0, %w)"});
  good.dump(0, {{"%x", {0, 0}}, {"%w", {1, 1}}, {"%0", {1.0000001F, 1}}, {"%1", {1e-7F, 0}}});
  bad.dump(0, {{"%x", {0, 0}}, {"%w", {1, 1}}, {"%0", {1, 1.0000001F}}, {"%1", {0, 1e-7F}}});
  CHECK(divergencesIn(good, bad).empty());
}

TEST_CASE("a tensor that NumPy saved again, big-endian and in Fortran order, is equal") {
  const CopiedRun copy("values-good");
  const std::string file = tensorFile(copy.path(), {"/0/0/Tanh.", "output"});
  const std::string original = readFile(file);
  std::string saved = original;
  saved.replace(saved.find("<f4"), 3, ">f4").replace(saved.find("False"), 5, "True ");
  for (size_t at = 0; at < original.size() - 128; ++at) {
    const size_t element = at / 4;  // of 3 rows and 6 columns
    saved[128 + (element % 6 * 3 + element / 6) * 4 + 3 - at % 4] = original[128 + at];
  }
  std::ofstream(file) << saved;
  CHECK(contains(askForText("diverge", runsAt(example("values-good"), copy.path())), "agree bit for bit"));
}

TEST_CASE("tables of statistics are compared by their figures") {
  const MadeRun good({"Exp(%x)"});
  const MadeRun bad({"Exp(%x)"});
  const std::string head =
      "Op Type,Op Name,IO,Slot,Data Type,Shape,Max Value,Min "
      "Value\nExp,Default/Exp-op0,input,0,float32,(2),1,0\n";
  good.write("tensors/rank_0/Net/0/0/statistic.csv",
             head + "Exp,Default/Exp-op0,output,0,float32,(2),2.71828,1\n");
  bad.write("tensors/rank_0/Net/0/0/statistic.csv",
            head + "Exp,Default/Exp-op0,output,0,float32,(2),2.71829,1\n");
  CHECK(divergencesIn(good, bad).empty());
  bad.write("tensors/rank_0/Net/0/0/statistic.csv", head + "Exp,Default/Exp-op0,output,0,float32,(2),2,1\n");
  CHECK(divergencesIn(good, bad) == "Exp kernel");
}

TEST_CASE("runs that cannot be compared say why") {
  const MadeRun good({"Exp(%x)"});
  const MadeRun bad({"Exp(%x)"});
  good.dump(0, {{"%x", {0, 0}}, {"%0", {1, 1}}});
  bad.dump(4, {{"%x", {0, 0}}, {"%0", {1, 1}}});
  CHECK(contains(errorOf("diverge", runsAt(good.path(), bad.path())), "no dumped step in common"));
  bad.dump(0, {{"%x", {0, 0}}, {"%0", {1, 1}}});
  std::filesystem::resize_file(tensorFile(bad.path(), {"/0/0/", "output"}), 20);
  CHECK(contains(errorOf("diverge", runsAt(good.path(), bad.path())), "is cut inside its header"));
  std::filesystem::remove_all(bad.path("tensors/rank_0/graphs"));
  CHECK(contains(errorOf("diverge", runsAt(good.path(), bad.path())), "has no graph"));
}

TEST_CASE("diff of two runs points to diverge") {
  for (const auto* other : {"nan-gradient", "values-bad"})
    CHECK(contains(askForText("diff", runsAt(example("values-good"), example(other))), "irnav diverge"));
}

}  // namespace
}  // namespace irnav

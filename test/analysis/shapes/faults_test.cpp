#include "analysis/shapes/faults.h"

#include "analysis/shapes/inferring.h"
#include "testing/testing.h"

namespace irnav::testing {
namespace {

std::vector<ShapeFault> faultsOf(const Inferred& inferred) {
  return faultsIn(inferred.program(), inferred.semantics, inferred.inference, Task());
}

// A stage that is cut over four ranks, where %1 is this rank's (2, 6) of the whole (8, 6).
Inferred cutStage(std::string_view rest) {
  return Inferred(programText(
      {"(2, 6)"}, "_VirtualDataset(%a) {in_strategy: ((4, 1))}\nTupleGetItem(%0, I64(0))\n-> (8, 6)\n" +
                      std::string(rest)));
}

TEST_CASE("whole shapes in a cut stage are corrected, and are no fault") {
  const Inferred inferred = cutStage(R"(
      Sinc(%1) primitive_attrs: {BatchParallel: Bool(1)} {in_strategy: ((4, 1))}
      -> (8, 6)
      AllGather(%2) {instance name: redistribution_op_1AllGather_} primitive_attrs: {group: "g", rank_size: I64(4)}
      ReLU(%3) {in_strategy: ((1, 1))}
      -> (8, 6))");
  CHECK(faultsOf(inferred).empty());
  const auto corrected = [&](std::string_view op) {
    const Abstract* value = inferred.inference.correction(inferred.semantics, inferred.nodeOf(op));
    return value == nullptr ? "" : spelled(*value);
  };
  CHECK(corrected("Sinc") == "Float32 (2, 6)");
  CHECK(corrected("AllGather") == "Float32 (8, 6)");
  CHECK(corrected("ReLU").empty());
}

TEST_CASE("an operator without a sharding rule is blamed, and not those that pass its shape on") {
  const Inferred inferred = cutStage(R"(
      Reshape(%1, (I64(4), I64(3))) primitive_attrs: {BatchParallel: Bool(1)} {in_strategy: ((4, 1))}
      -> (4, 12)
      ReLU(%2) {in_strategy: ((4, 1))}
      -> (4, 12)
      Add(%3, %1) {in_strategy: ((4, 1), (4, 1))}
      -> (4, 12))");
  const auto faults = faultsOf(inferred);
  REQUIRE(faults.size() == 1);
  CHECK(faults[0].node == inferred.nodeOf("Reshape"));
  const auto& slice = std::get<WrongSlice>(faults[0].problem);
  CHECK(std::tuple(slice.cuts, slice.whole, slice.expected, slice.actual) ==
        std::tuple(Shape{4, 1}, Shape{4, 12}, Shape{1, 12}, Shape{4, 3}));
}

TEST_CASE("a wrong slice is blamed on its maker, past what the compiler inserted") {
  const Inferred inferred = cutStage(R"(
      BroadcastTo(%1, (I64(4), I64(2), I64(6))) {in_strategy: ((4, 1))}
      -> (4, 8, 6)
      AllGather(%2) {instance name: redistribution_op_1AllGather_} primitive_attrs: {group: "g", rank_size: I64(4)}
      ReLU(%3) {in_strategy: ((1, 1, 1))}
      -> (4, 8, 6))");
  const auto faults = faultsOf(inferred);
  REQUIRE(faults.size() == 1);
  CHECK(faults[0].node == inferred.nodeOf("BroadcastTo"));
  CHECK(std::get<WrongSlice>(faults[0].problem).reader == inferred.nodeOf("ReLU"));
}

TEST_CASE("an operator without a rule does not lend its whole shape to a rank") {
  const Inferred inferred = cutStage("Mystery(%1) {in_strategy: ((4, 1))}\n-> (8, 6)\nReLU(%2)\n-> (8, 6)");
  CHECK(inferred.result() == "?");
  const Coverage coverage = coverageOf(inferred.dump, inferred.semantics, inferred.inference);
  CHECK(coverage.withoutRule == std::vector{inferred.nodeOf("Mystery")});
  CHECK(coverage.undecided == 1);
}

TEST_CASE("faults that do not follow from each other are all listed") {
  const Inferred inferred(
      programText({"(2, 3)", "(4)"}, "Add(%a, %b)\nBiasAdd(%a, %b, I64(0))\nMakeTuple(%0, %1)"));
  const auto faults = faultsOf(inferred);
  REQUIRE(faults.size() == 2);
  CHECK(faults[0].node == inferred.nodeOf("Add"));
}

}  // namespace
}  // namespace irnav::testing

// What the reader makes of the less common forms that MindSpore prints.
#include "readers/mindspore/mindspore_reader.h"
#include "readers/reading.h"
#include "testing/testing.h"

namespace irnav::testing {
namespace {

// The first node of the body is node 2, after the graph and its parameter.
struct ReadBody {
  explicit ReadBody(const std::string& body, const std::string& above = "")
      : text(Source::fromText(above + "subgraph @f(%para1_x) {\n" + body + "  Return(%0)\n}\n")),
        dump(mindsporeReader().scan(text, Task())) {}

  Details details(NodeId node = kFirst) const { return mindsporeReader().readDetails(text, dump, node); }

  static constexpr NodeId kFirst = 2;
  Source text;
  Dump dump;
};

std::string castTarget(int number, const std::string& result) {
  const std::string type = result.empty() ? "<null>" : "<Tensor[" + result + "], (2)>";
  return ReadBody("  %0(a) = PrimFunc_Cast(%para1_x, I64(" + std::to_string(number) +
                  "))\n      : (<null>, <null>) -> (" + type + ")\n")
      .details()
      .operands.at(1)
      .meaning;
}

}  // namespace

TEST_CASE("the result's type settles what a type number means") {
  CHECK(castTarget(42, "") == "Float16");
  CHECK(castTarget(46, "Float8E4M3FN") == "Float8E4M3FN");
  CHECK(castTarget(48, "HiFloat8") == "HiFloat8");
  CHECK(castTarget(48, "Complex64") == "Complex64");
  CHECK(castTarget(48, "") == "HiFloat8, or Complex64 in older releases");
  CHECK(castTarget(49, "Complex128") == "Complex128");
  CHECK(castTarget(52, "") == "Complex128");
  CHECK(castTarget(54, "").empty());
}

TEST_CASE("a traced operator has the name that users write") {
  CHECK(ReadBody("  %0() = T-PrimFunc-Exp(%para1_x)\n").dump.op(ReadBody::kFirst).text() == "Exp");
}

TEST_CASE("newer collectives communicate, and may take their group as an operand") {
  const std::string op =
      GENERATE("PrimFunc_MoeDistributeDispatch", "MuxSend", "AlltoAllVGE", "QbmmAllReduceAdd",
               "BatchMatMulReduceScatterAlltoAll", "PrimFunc_InnerCommAllReduce");
  const ReadBody read("  %0(a) = " + op + R"((%para1_x, "sum", "tp-0-1", Bool(0)))" + "\n");
  REQUIRE(read.dump.role(ReadBody::kFirst) == Role::Collective);
  CHECK(read.details().communication.value_or(CommunicationDetails()).group == "tp-0-1");
}

TEST_CASE("the operands of call(@g, …) start after the callee") {
  const ReadBody read(
      "  %0(a) = call(@f, %para1_x)\n      : (<Func, NoShape>, <Tensor[Int32], (3)>) -> (<null>)\n");
  CHECK(read.dump.callee(ReadBody::kFirst) == 0);
  CHECK(read.dump.operand(ReadBody::kFirst, 0) == 1);
  const Details details = read.details();
  CHECK(details.callee == "call @f");
  REQUIRE(details.operands.size() == 1);
  CHECK(details.operands[0].type.element == "Int32");
}

TEST_CASE("a fused kernel without a body lists its operators") {
  const ReadBody read("  %0(a) = GraphKernel_Add_Exp_split(%para1_x) primitive_attrs: {func_graph: seg_7}\n");
  const std::vector<Atom> parts = read.dump.fusedOperators(ReadBody::kFirst);
  REQUIRE(parts.size() == 2);
  CHECK(parts[0].text() == "Add");
  CHECK(parts[1].text() == "Exp");
  CHECK(read.dump.fusedOperators(ReadBody::kFirst + 1).empty());
}

TEST_CASE("the rows of a tensor can break a type line") {
  const std::string rows =
      GENERATE("\n[[1 0]\n [0 1]]", "\n[[[1]\n  [0]]\n\n ...\n [[0]\n  [1]]]", "[ 1 2\n -3 4]",
               "\n[[1]]), [2]: Tensor(shape=[1, 1], dtype=Int32, value=\n[[2]]");
  const std::string indent = GENERATE("      ", "\t");
  const std::string body =
      "  %0(a) = Concat(%para1_x)\n" + indent +
      ": (<Tuple[Tensor[Int32]*2], sequence_nodes={node={@f:t{[1]: Tensor(shape=[2, 2], dtype=Int32, value=" +
      rows + ")}}}>) -> (<Tensor[Int32], (2, 4)>)\n" + indent + "# Scope: (Default/pad-Pad)\n";
  const ReadBody read(body);
  CHECK(read.dump.problems().empty());
  CHECK(read.details().result.shape == Shape{2, 4});
  CHECK(read.details().scope == "Default/pad-Pad");
  CHECK(faultInStage(mindsporeReader(), read.text).empty());
  CHECK(ReadBody(body + "[[5]]\n").dump.problems().size() == 1);
}

TEST_CASE("the arrows of a cycle report number a cycle") {
  const ReadBody read(
      "#------------------------> 1\n  %0(a) = Depend(%para1_x, $(@f:b))\n"
      "#------------------------> 0\n  %1(b) = Neg(%0)\n",
      "# =====\n# Graph cycle exists during TopoSort.\n# You can search ------------------------> 1,\n");
  const Failure failure = read.dump.failure().value_or(Failure());
  CHECK(failure.kind == Failure::Kind::Cycle);
  CHECK(failure.message == "Graph cycle exists during TopoSort.");
  REQUIRE(failure.stack.size() == 2);
  CHECK(failure.stack.back().node == ReadBody::kFirst);
  CHECK(read.dump.operand(ReadBody::kFirst, 1) == failure.stack.front().node);
}

}  // namespace irnav::testing

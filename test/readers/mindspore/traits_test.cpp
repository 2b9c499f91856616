#include <fmt/format.h>

#include "readers/mindspore/mindspore_reader.h"
#include "readers/mindspore/names.h"
#include "readers/mindspore/types.h"
#include "testing/testing.h"

using namespace irnav;
using namespace irnav::mindspore;

namespace {

// The last node of a dump, at all three depths.
struct LastNode {
  explicit LastNode(std::string text)
      : source(Source::fromText(std::move(text))),
        dump(mindsporeReader().scan(source, Task())),
        all(mindsporeReader().readTraits(source, dump, Task())),
        id(dump.nodeCount() - 1),
        traits(all.nodes.at(id)),
        details(mindsporeReader().readDetails(source, dump, id)) {}

  std::vector<uint32_t> frameLines(size_t stack = 0) const {
    std::vector<uint32_t> lines;
    for (const uint32_t frame : all.stacksOf(id)[stack].frames) lines.push_back(all.frames[frame].line);
    return lines;
  }

  Source source;
  Dump dump;
  Traits all;
  NodeId id;
  NodeTraits traits;
  Details details;
};

}  // namespace

TEST_CASE("one tensor type reads the same in every release") {
  const std::string text = GENERATE("<Tensor[Float32], (2, 3)>", "<Tensor[Float32], (2, 3), value=...>",
                                    "<Tensor[Float32]x[const vector][2, 3]>", "<Tensor[Float32]x(2, 3)>",
                                    "Tensor(F32)[2, 3]", "Array(F32)[2, 3]");
  CHECK(AbstractType::of(text).canonical == "Tensor[Float32], (2, 3)");
}

TEST_CASE("types lose their bookkeeping") {
  CHECK(AbstractType::of("<Ref[Tensor(F16)], (3), ref_key=:w, is_inplace>").canonical ==
        "Ref[Tensor[Float16]], (3)");
  CHECK(AbstractType::of("<Tuple[Int64*2], TupleShape(NoShape, NoShape), sequence_nodes={node={ptr: 0x55}}>")
            .canonical == "Tuple[Int64*2], TupleShape(NoShape, NoShape)");
  CHECK(AbstractType::of("I64NoShape").canonical == "Int64");
  CHECK(AbstractType::of("<null>").canonical.empty());
  CHECK(AbstractType::of("<Tensor[Float32], (2, 3").canonical.empty());
  const TypeDetails bounded =
      AbstractType::of("<Tensor[Int32], {shape:(-1)|min shape:(1)|max shape:(6)}>").details;
  CHECK(bounded.shape == Shape{-1});
  CHECK(bounded.maxShape == Shape{6});
}

TEST_CASE("names give operators, stems, kinds and serials") {
  CHECK(operatorName("PrimFunc_MatMul") == "MatMul");
  CHECK(operatorName("DoSignaturePrimitive::S-Prim-add{prim_type=1}[a=1]") == "add");
  CHECK(operatorName("MetaFuncGraph-unpack_call.12") == "unpack_call");
  CHECK(operatorName("PrimitivePy::MatMul@null{prim_type=2}") == "MatMul");
  CHECK(withoutAddresses("NameSpace::ClassMember@null") == "ClassMember");
  CHECK(graphStem("452_218_1_f_1103") == "f");
  CHECK(graphStem("250_66_▸9_↵f_362") == "▸↵f");
  CHECK(graphKind("250_66_▸9_↵f_362") == GraphKind::LoopHead);
  CHECK(graphKind("14_✓↻f_3") == GraphKind::Then);
  CHECK(graphKind("1_Linear_construct_3") == GraphKind::Plain);
  for (const char* name :
       {"CNode_9", "ValueNode_9", "CNode_9$x", "equiv_4_CNode_9", "equiv[CNode]9", "▲CNode_9"}) {
    CHECK(DebugName::of(name).serial == "9");
  }
  CHECK(DebugName::of("equiv_6_x").label == "x");
  CHECK(withoutAddresses("<Net::140501579279216> at 0x55c2bc0c7110") == "<Net> at ");
}

TEST_CASE("a kernel's statement gives ids, types, scope and attributes") {
  const LastNode node(
      R"(  %15(equiv_6_x) = PrimFunc_Cast(%13, I64(42)) {instance name: cast} primitive_attrs: {z: "a, b", empty: , a: (0, 2)} cnode_primal_attrs: {forward_unique_id: "7", unique_id: "22247", micro: I64(1)} {in_strategy: ((2, 1))}
      : (<Tensor[Float32], (4, 20)>, <Int64, NoShape>) -> (<Tensor[Float16], (4, 20)>)
      : (S:[s1<[2,inf]|2N>, 20], V:42) -> (S:[s1<[2,inf]|2N>, 20])
      : (<Float32xDefaultFormat[const vector]{4, 20}>) -> (<Float16xFRACTAL_NZ[const vector]{2, 1, 16, 16}>)
      : (Tensor, Scalar) -> (Tensor)
      # Fullname with scope: (Gradients/Default/fc2-Dense/Cast-op0)
)");
  CHECK(node.traits.id.text() == "22247");
  CHECK(node.traits.gradientOf.text() == "7");
  CHECK(node.traits.backward);
  CHECK(node.traits.scope.text() == "Gradients/Default/fc2-Dense");
  CHECK(node.traits.shape.text() == "(4, 20)");
  CHECK(node.traits.deviceFormat.text() == "FRACTAL_NZ");
  CHECK(node.traits.attributes.text() ==
        "a: (0, 2)\nempty: \nin_strategy: ((2, 1))\ninstance name: cast\nmicro: I64(1)\nz: \"a, b\"");
  CHECK(node.all.constants(node.id)[0].empty());
  CHECK(node.all.constants(node.id)[1].text() == "I64(42)");
  CHECK(node.details.result.symbolic == "[s1<[2,inf]|2N>, 20]");
  CHECK(node.details.result.deviceShape == Shape{2, 1, 16, 16});
  CHECK(node.details.operands.at(0).strategy == "(2, 1)");
  CHECK(node.details.operands.at(1).meaning == "Float16");
}

TEST_CASE("an unquoted string with commas is one operand") {
  const LastNode node(R"(  %0(a) = S-Prim-raise_value_error(For 'flatten', 'start_dim' cannot come last., U)
      : (<String>, <UMonad>) -> (<None>))");
  REQUIRE(node.details.operands.size() == 2);
  CHECK(node.details.operands[0].text == "For 'flatten', 'start_dim' cannot come last.");
}

TEST_CASE("a comment at the start of a line does not continue a whole head") {
  const LastNode node("  %1(a) = Add(None, %0) {n: 1}\n#[CNode]20 {m: 2})\n      : (<String>) -> (<None>)");
  CHECK(node.details.operands.size() == 2);
  CHECK(node.traits.attributes.text() == "n: 1");
}

TEST_CASE("frames come innermost first from every release") {
  const std::string comments =
      GENERATE("# In file inner.py(1)/x/\n      # In file outer.py(2)/y/",
               "# scope: (Default)\n      # In file inner.py:1/x/\n      # In file outer.py:2/y/",
               "# In file outer.py:2/y/\n      # inlined:In file inner.py:1/x/",
               "# In file outer.py:2~9, 4~7/y/\n      # In file inner.py:1, 0~1/x/");
  CHECK(LastNode("  %0(a) = Neg(None)\n      " + comments).frameLines() == std::vector<uint32_t>{1, 2});
}

TEST_CASE("candidate stacks are kept apart from the node's own") {
  const LastNode node(R"(  %0(a) = Neg(None)
      # Corresponding forward node candidate:
      # In file a.py:3, 0~1/x/
      # Corresponding code candidate:
      # Corresponding code candidate:
      # In file a.py:2, 0~1/x/)");
  REQUIRE(node.all.stacksOf(node.id).size() == 2);
  CHECK(node.all.stacksOf(node.id)[1].kind == Stack::Kind::Forward);
  CHECK(node.frameLines(0) == std::vector<uint32_t>{2});
}

TEST_CASE("a frame's columns become bytes, and its text is not taken for its path") {
  const LastNode node(
      "  %0(a) = Neg(None)\n      # In file E:\\my (1)/网络.py:7, 5~9/网络 = f(3)/2/<~~This line of code can "
      "be shared "
      "by multiple nodes, and may be duplicated./");
  const Frame* frame = node.all.innermostFrame(node.id);
  REQUIRE(frame != nullptr);
  CHECK(frame->path == "E:\\my (1)/网络.py");
  CHECK(frame->text == "网络 = f(3)/2");
  CHECK(frame->text.substr(frame->column - 1, frame->endColumn - frame->column) == "f(3)");
  CHECK(frame->shared);
}

TEST_CASE("library frames are told from the user's") {
  const auto isUser = [](const std::string& path) {
    const LastNode node("  %0(a) = Neg(None)\n      # In file " + path + ":1/x/");
    return node.all.innermostUserFrame(node.id) != nullptr;
  };
  CHECK(isUser("/home/me/mindspore/train.py"));
  CHECK(isUser("/env/lib/python3.11/site-packages/modelzoo/nn/resnet.py"));
  CHECK_FALSE(isUser("/env/lib/python3.11/functools.py"));
  CHECK_FALSE(isUser("E:\\env\\Lib\\site-packages\\mindspore\\ops\\base.py"));
  CHECK_FALSE(isUser("/build/package/mindspore/nn/layer/conv.py"));
}

TEST_CASE("a funcgraph statement keeps its types, scope and name in other places") {
  const LastNode node(
      R"(    %2 : Tensor(F32)[2] = PrimitivePy::Add{prim_type=2}[n=I64(2)](%1, I64(1))    #(Tensor(F32)[2], I64) #scope: Default/a-B
      # In file train.py(28)/        loss = a + 1/#loss)");
  CHECK(node.dump.op(node.id).text() == "Add");
  CHECK(node.traits.debugName.text() == "loss");
  CHECK(node.traits.scope.text() == "Default/a-B");
  CHECK(node.traits.attributes.text() == "n: I64(2)");
  CHECK(node.details.operands.at(0).type.shape == Shape{2});
  CHECK(node.all.frames.at(0).text == "        loss = a + 1");
}

TEST_CASE("a parameter without a declared type takes that of a use") {
  const LastNode last("subgraph @f(%para1_x) {\n  Return(%para1_x)\n      : (<Tensor[Int32], (4)>)\n}");
  CHECK(last.all.nodes[1].shape.text() == "(4)");
  CHECK(mindsporeReader().readDetails(last.source, last.dump, 1).result.shape == Shape{4});
}

TEST_CASE("a send names its group and its peer") {
  const LastNode node(
      R"(  %7(a) = Send(%6) primitive_attrs: {dest_rank: I64(1), dst_global_rank: I64(4), group: "2-164", group_ranks: "0-4"})");
  const CommunicationDetails communication = node.details.communication.value_or(CommunicationDetails());
  CHECK(communication.group == "2-164");
  CHECK(communication.ranks == "(0, 4)");
  CHECK(communication.peer == "to rank 4");
}

TEST_CASE("a failure has its message, traceback and stack, and Python's text holds no nodes") {
  const LastNode last(R"(# The following shows the last analyze fail log message.
----------------------------------------------------
- Caught exception:
----------------------------------------------------
Shapes differ.
  %0(x) = quoted(None)
----------------------------------------------------
- The Traceback of Net Construct Code:
----------------------------------------------------
# 0 In file model.py:32, 8~14
        return(f(x))
# 1 In file model.py:7
    pass
# IR entry: @f
subgraph @f() {
#------------------------> 9
  %0(a) = Neg(None)
#------------------------> 2
  Return(%0)
}
No more function graphs.)");
  const Failure failure = last.dump.failure().value_or(Failure());
  CHECK(failure.message == "Shapes differ.\n  %0(x) = quoted(None)");
  REQUIRE(failure.traceback.size() == 2);
  CHECK(failure.traceback[0].line == 7);
  REQUIRE(failure.stack.size() == 2);
  CHECK(last.dump.op(failure.stack.back().node).text() == "Neg");
  CHECK(last.dump.operationCount() == 2);
  CHECK(last.dump.problems().empty());
}

TEST_CASE("operands split alike wherever their brackets and commas fall among the blocks of 16 bytes") {
  for (size_t length = 1; length < 40; ++length) {
    const std::string word(length, 'w');
    const std::string nested = fmt::format("F{0}(<{0}, [{0}]>)", word);
    const std::string quoted = fmt::format(R"("{0}) {0}")", word);
    const LastNode node(fmt::format("  %1(a) = Op{0}({1}, {2}, {0})\n", word, nested, quoted));
    const auto constants = node.all.constants(node.id);
    CAPTURE(length);
    REQUIRE(constants.size() == 3);
    CHECK(node.dump.op(node.id).text() == "Op" + word);
    CHECK((constants[0].text() == nested && constants[1].text() == quoted && constants[2].text() == word));
  }
}

TEST_CASE("weights keep their own types, whatever their names") {
  const LastNode node(
      "%para1_a: <Ref[Tensor[Float32]], (2, 3), ref_key=a, is_parameter>\n"
      "%para2_b: <Ref[Tensor[Float32]], (2, 3), ref_key=b, is_parameter>\n"
      "%para3_c: <Ref[Tensor[Float16]], (2, 3), ref_key=c, is_parameter>\n"
      "%para4_d: <Ref[Tensor[Float32]], (2), ref_key=d, is_parameter>\n");
  CHECK(node.all.nodes[1].type.text() == "Ref[Tensor[Float32]], (2, 3)");
  CHECK(node.all.nodes[2].element.text() == "Float16");
  CHECK(node.traits.shape.text() == "(2)");
}

TEST_CASE("a full name stays whole, also beside another scope") {
  const std::string scope = GENERATE("", "      # Scope: (Default/other)\n");
  const LastNode node("  %1(a) = Neg(%0)\n      # Fullname with scope: (Default/net-Net/Neg-op0)\n" + scope);
  CHECK(node.traits.fullName.text() == "Default/net-Net/Neg-op0");
  CHECK(node.traits.scope.text() == (scope.empty() ? "Default/net-Net" : "Default/other"));
}

TEST_CASE("a signature that is broken between its parameters is reported") {
  const LastNode node("subgraph @f(%para1_x,\n %para2_y) {\n  Return(%para1_x)\n}\n");
  REQUIRE(node.dump.problems().size() == 1);
  CHECK(node.dump.problems()[0].line == 1);
  CHECK(node.dump.problems()[0].message == "this signature breaks off");
}

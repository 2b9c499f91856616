#include "analysis/shapes/inferring.h"
#include "testing/testing.h"

namespace irnav::testing {
namespace {

struct RuleCase {
  std::vector<std::string> inputs;
  std::string_view body;
  std::string_view result;
};

void checkRules(std::initializer_list<RuleCase> cases) {
  for (const auto& [inputs, body, result] : cases) {
    const Inferred inferred(programText(inputs, body));
    INFO(body);
    CHECK(inferred.result() == result);
    CHECK(inferred.inference.faults.empty());
  }
}

TEST_CASE("elementwise operators broadcast, and promote their elements") {
  checkRules({
      {{"(4, 1, 3)", "(5, 1)"}, "Add(%a, %b)", "Float32 (4, 5, 3)"},
      {{"(-1, 3)", "(1, 3)"}, "Mul(%a, %b)", "Float32 (-1, 3)"},
      {{"(-1, 3)", "(7, 1)"}, "Mul(%a, %b)", "Float32 (7, 3)"},
      {{"(-2)", "(7, 1)"}, "Mul(%a, %b)", "Float32 (-2)"},
      {{"Float16 (2)", "Int64 (2)"}, "Sub(%a, %b)", "Float16 (2)"},
      {{"Int32 (2)", "Int32 (2)"}, "Div(%a, %b)", "Float32 (2)"},
      {{"Int32 (2)"}, "Muls(%a, F32(0.5))", "Float32 (2)"},
      {{"Float16 (2)"}, "Muls(%a, F32(0.5))", "Float16 (2)"},
      {{"(2, 3)"}, "Less(%a, Tensor(shape=[], dtype=Float32, value=0))", "Bool (2, 3)"},
      {{"Bool (3)", "Float16 (2, 1)"}, "Select(%a, %b, %b)", "Float16 (2, 3)"},
      {{"(2)"}, "Cast(%a, I64(45))", "BFloat16 (2)"},
      {{"Bool (2)", "Float16 (3)"},
       "DType(%b)\nDtypeToEnum(\"Cast\", \"dtype\", %0)\nCast(%a, %1)",
       "Float16 (2)"},
      {{"(2, 3)", "(3)"}, "InplaceAddExt(%a, %b, I64(1), UMonad[U])", "Float32 (2, 3)"},
  });
}

TEST_CASE("reductions, products, norms and losses") {
  checkRules({
      {{"(2, 3, 4)"}, "ReduceMean(%a, (I64(0), I64(-1)), Bool(1))", "Float32 (1, 3, 1)"},
      {{"(2, 3, 4)"}, "ReduceSum(%a, (), Bool(0), Bool(0))", "Float32 ()"},
      {{"(2, 3, 4)"}, "ReduceSum(%a, (), Bool(0), Bool(1))", "Float32 (2, 3, 4)"},
      {{"(2, 3, 4)"}, "ReduceMax(%a, 1) primitive_attrs: {keep_dims: true}", "Float32 (2, 1, 4)"},
      {{"Bool (2, 3)"}, "SumExt(%a, None, Bool(0), None)", "Int64 ()"},
      {{"(2, 3)"}, "MaxDim(%a, I64(1), Bool(0))", "[Float32 (2), Int64 (2)]"},
      {{"(3, 2)", "(5, 3)"}, "MatMul(%a, %b, Bool(1), Bool(1))", "Float32 (2, 5)"},
      {{"(2, 3)", "(5, 3)"},
       "MatMul(%a, %b) primitive_attrs: {transpose_a: false, transpose_b: true}",
       "Float32 (2, 5)"},
      {{"(7, 1, 2, 3)", "(4, 3, 5)"}, "MatMulExt(%a, %b)", "Float32 (7, 4, 2, 5)"},
      {{"(7, 2, 3)", "(3)"}, "MatMulExt(%a, %b)", "Float32 (7, 2)"},
      {{"(7, 2, 3)", "(5, 3)"},
       "MakeTuple(%a, %b)\nEinsum(%0) primitive_attrs: {equation: \"...ab,cb->c...a\"}",
       "Float32 (5, 7, 2)"},
      {{"(4, 6, 10)", "(2, 6, 7)"},
       "LSTM(%a, %b, %b, %a) primitive_attrs: {bidirectional: Bool(1)}\nTupleGetItem(%0, I64(0))",
       "Float32 (4, 6, 14)"},
      {{"(5)", "(2, 3)", "(3, 5)"}, "Addmm(%a, %b, %c, I64(1), I64(1))", "Float32 (2, 5)"},
      {{"(2, 3, 4)", "(3, 4)"},
       "LayerNormExt(%a, (I64(3), I64(4)), %b, %b, F32(1e-05))",
       "[Float32 (2, 3, 4), Float32 (2, 1, 1), Float32 (2, 1, 1)]"},
      {{"Float16 (2, 8)", "Float16 (8)"}, "RmsNorm(%a, %b, F32(1e-06))", "[Float16 (2, 8), Float32 (2, 1)]"},
      {{"(6, 10)", "Int32 (6)", "(10)"},
       "NLLLoss(%a, %b, %c, I64(2), I64(-100))",
       "[Float32 (6), Float32 ()]"},
      {{"(6, 10)"}, "MSELossExt(%a, %a, I64(1))", "Float32 ()"},
      {{"(6, 10)", "Int32 (6)"},
       "SparseSoftmaxCrossEntropyWithLogits(%a, %b) primitive_attrs: {is_grad: Bool(1)}",
       "Float32 (6, 10)"},
      {{"Float16 (2, 16, 128)"},
       "FlashAttentionScore(%a, %a, %a, None, None, None, None, None, None, None, I64(4), F32(1), F32(1), "
       "I64(9), I64(9), I64(0), I64(0), I64(0))",
       "[Float32 (2, 4, 16, 8), Float32 (2, 4, 16, 8), Float16 (1), Float16 (2, 16, 128)]"},
  });
}

TEST_CASE("operators that rearrange a tensor") {
  checkRules({
      {{"(4, 6)"}, "Reshape(%a, (I64(-1), I64(8)))", "Float32 (3, 8)"},
      {{"(-1, 6)"}, "Reshape(%a, (I64(-1), I64(2)))", "Float32 (-1, 2)"},
      {{"(4, 6)"}, "Reshape(%a, Tensor(shape=[2], dtype=Int64, value=[ 2 12]))", "Float32 (2, 12)"},
      {{"(4, 6)", "(24)"}, "Shape(%a)\nReshape(%b, %0)", "Float32 (4, 6)"},
      {{"(2, 3, 4, 5)"}, "FlattenExt(%a, I64(1), I64(2))", "Float32 (2, 12, 5)"},
      {{"(2, 3)"}, "ExpandDimsView(%a, I64(-1), UMonad[U])", "Float32 (2, 3, 1)"},
      {{"(1, 3, 1)"}, "Squeeze(%a, ())", "Float32 (3)"},
      {{"(2, 3, 4)"}, "Transpose(%a, (I64(2), I64(0), I64(1)))", "Float32 (4, 2, 3)"},
      {{"(2, 1)"}, "BroadcastTo(%a, (I64(5), I64(-1), I64(4)))", "Float32 (5, 2, 4)"},
      {{"(2, 3)"}, "Tile(%a, (I64(2), I64(1), I64(2)))", "Float32 (2, 2, 6)"},
      {{"(2, 3)", "(-1, 4)"}, "MakeTuple(%a, %b)\nConcat(%0, I64(1))", "Float32 (2, 7)"},
      {{"(2, 3)"}, "MakeTuple(%a, %a)\nStackExt(%0, I64(-1))", "Float32 (2, 3, 2)"},
      {{"(2, 3)"}, "ConstantPadND(%a, (I64(1), I64(2)), F32(0))", "Float32 (2, 6)"},
      {{"(2, 3)"}, "Pad(%a) primitive_attrs: {paddings: ((1, 2), (0, 0))}", "Float32 (5, 3)"},
      {{"(2, 3)"}, "MirrorPad(%a, Tensor(shape=[2, 2], dtype=Int64, value=[[0 1] [2 2]]))", "Float32 (3, 7)"},
      {{"(2, 8)"}, "Swiglu(%a, I64(-1))", "Float32 (2, 4)"},
  });
}

TEST_CASE("operators that take parts of a tensor") {
  checkRules({
      {{"(10)"}, "SplitTensor(%a, I64(4), I64(0))", "[Float32 (4), Float32 (4), Float32 (2)]"},
      {{"(5, 2)"}, "ChunkView(%a, I64(2), I64(0), UMonad[U])", "[Float32 (3, 2), Float32 (2, 2)]"},
      {{"(2, 3)"}, "Unstack(%a) primitive_attrs: {axis: I64(0)}", "[Float32 (3), Float32 (3)]"},
      // These are x[1:5:2, None, -1] and x[..., ::-1].
      {{"(6, 7, 8)"},
       "StridedSlice(%a, (1, 0, -1), (5, 0, 0), (2, 1, 1), 0, 0, 0, 2, 4)",
       "Float32 (2, 1, 8)"},
      {{"(6, 7, 8)"}, "StridedSlice(%a, (0, 0), (0, 0), (1, -1), 2, 2, 1, 0, 0)", "Float32 (6, 7, 8)"},
      {{"(6, 7)"}, "SliceExtView(%a, I64(1), I64(-3), I64(9223372036854775807), I64(1))", "Float32 (6, 3)"},
      {{"(6, 7)"}, "Slice(%a, (1, 2), (2, -1))", "Float32 (2, 5)"},
      {{"(6, 7)"}, "TopkExt(%a, I64(2), I64(0), Bool(1), Bool(1))", "[Float32 (2, 7), Int64 (2, 7)]"},
      {{"Int64 (2, 5)", "Float16 (100, 8)"},
       "Embedding(%a, %b, None, None, F32(2), Bool(0))",
       "Float16 (2, 5, 8)"},
      {{"(2, 9, 4)", "Int32 (2, 3)"}, "Gather(%a, %b, I64(1), I64(1))", "Float32 (2, 3, 4)"},
      {{"(5, 6, 7)", "Int32 (3, 2)"}, "GatherNd(%a, %b)", "Float32 (3, 7)"},
      {{"(5, 6, 7)", "Int64 (3)"}, "MakeTuple(%b, %b)\nIndex(%a, %0)", "Float32 (3, 7)"},
      {{"Int32 (6)", "Float16 ()"}, "OneHot(%a, I64(10), %b, %b, I64(-1))", "Float16 (6, 10)"},
      {{"(2, 5, 8)", "Int64 (2, 5)"},
       "EmbeddingDenseBackward(%a, %b, I64(100), None, Bool(0))",
       "Float32 (100, 8)"},
      {{"(2, 5)"}, "NonZero(%a)", "Int64 (-1, 2)"},
      {{}, "Arange(I64(0), I64(7), I64(2), I64(34))", "Int32 (4)"},
  });
}

TEST_CASE("convolutions and pooling") {
  checkRules({
      {{"(2, 4, 12, 14)", "(8, 2, 3, 3)"},
       "Conv2D(%a, %b) primitive_attrs: {pad_mode: I64(0), pad: (1, 1, 2, 2), stride: (1, 1, 2, 2), group: "
       "I64(2)}",
       "Float32 (2, 8, 6, 8)"},
      {{"(2, 4, 13, 14)", "(8, 4, 3, 3)"},
       "Conv2D(%a, %b) primitive_attrs: {pad_mode: \"same\", stride: (1, 1, 2, 2)}",
       "Float32 (2, 8, 7, 7)"},
      {{"(2, 12, 14, 4)", "(8, 3, 3, 4)"},
       "Conv2D(%a, %b) primitive_attrs: {pad_mode: I64(2), format: \"NHWC\"}",
       "Float32 (2, 10, 12, 8)"},
      {{"(2, 4, 12, 14)", "(4, 8, 3, 3)"},
       "Convolution(%a, %b, None, (2, 2), (1, 1), (1, 1), Bool(1), (1, 1), I64(1))",
       "Float32 (2, 8, 24, 28)"},
      {{"(2, 4, 12, 14)"},
       "AvgPool2D(%a, (3, 3), (2, 2), (0), Bool(1), Bool(1), None)",
       "Float32 (2, 4, 6, 7)"},
      {{"(2, 4, -1, 14)"},
       "MaxPool(%a) primitive_attrs: {pad_mode: I64(2), kernel_size: (1, 1, 2, 2), strides: (1, 1, 2, 2)}",
       "Float32 (2, 4, -1, 7)"},
      {{"(2, 4, 5, 6)"}, "UpsampleNearest2D(%a, None, (F32(2), F32(1.5)))", "Float32 (2, 4, 10, 9)"},
      {{"(2, 8, 5, 6)"}, "PixelShuffle(%a, I64(2))", "Float32 (2, 2, 10, 12)"},
  });
}

TEST_CASE("collectives give this rank's shape") {
  checkRules({
      {{"(4, 6)"}, "AllGather(%a) primitive_attrs: {group: \"g\", rank_size: I64(2)}", "Float32 (8, 6)"},
      {{"(4, 6)"}, "ReduceScatter(%a) primitive_attrs: {group: \"g\", rank_size: I64(2)}", "Float32 (2, 6)"},
      {{"(4, 6)"},
       "AlltoAll(%a) primitive_attrs: {split_count: I64(3), split_dim: I64(1), concat_dim: I64(0)}",
       "Float32 (12, 2)"},
      {{"(8, 8, 8, 4)"},
       "NeighborExchangeV2(%a) primitive_attrs: {recv_rank_ids: [-1, -1, 1, -1, -1, -1, -1, -1], recv_lens: "
       "[0, 0, 1, 1]}",
       "Float32 (8, 8, 8, 5)"},
      {{"(1)"}, "Receive(%a) primitive_attrs: {shape: [8, 32], dtype: F16}", "Float16 (8, 32)"},
      {{"(4, 6)"},
       "_MicroStepAllGather(%a, %a) primitive_attrs: {group: \"\", rank_size: I64(8)}",
       "Float32 (4, 6)"},
  });
}

TEST_CASE("a rule that lacks what it needs gives no answer") {
  checkRules({
      {{"(4, 6)", "Int64 (2)"}, "Reshape(%a, %b)", "?"},
      {{"(2, 3)", "(3, 5)"}, "MatMul(%a, %b)", "?"},
      {{"(-1, 1)"}, "Squeeze(%a, ())", "?"},
      {{"(4)"}, "Split(%a, I64(0), I64(0))", "?"},
      {{"(4)"}, "StridedSlice(%a, (0), (4), (0))", "?"},
      {{"(4)"}, "Tile(%a, (9223372036854775807))", "Float32 (-1)"},
      {{}, "Add()", "?"},
  });
}

TEST_CASE("operands that cannot fit are a fault of that node, and its result is unknown") {
  using Kind = Misfit::Kind;
  const auto [inputs, body, kind] = GENERATE(table<std::vector<std::string>, std::string, Kind>({
      {{"(2, 3)", "(4, 5)"}, "MatMul(%a, %b, Bool(0), Bool(0))", Kind::Contraction},
      {{"(2, 3)", "Float16 (3, 5)"}, "MatMul(%a, %b, Bool(0), Bool(0))", Kind::Element},
      {{"(2, 3)", "(2)"}, "Add(%a, %b)", Kind::Broadcast},
      {{"(2, 3)", "(4, 5)"}, "MakeTuple(%a, %b)\nConcat(%0, I64(0))", Kind::Concatenation},
      {{"(2, 3)"}, "Reshape(%a, (4, -1))", Kind::ElementCount},
      {{"(2, 3)", "(4)"}, "BiasAdd(%a, %b, I64(0))", Kind::Channels},
      {{"(1, 3, 8, 8)", "(6, 1, 3, 3)"}, "Conv2D(%a, %b)", Kind::Channels},
      {{"(1, 1, 2, 2)", "(6, 1, 3, 3)"}, "Conv2D(%a, %b)", Kind::Bounds},
      {{"(5)"}, "ReduceScatter(%a) primitive_attrs: {rank_size: I64(2)}", Kind::Indivisible},
      {{"(5)"}, "ReduceSum(%a, (2), Bool(0), Bool(0))", Kind::Axis},
      {{"(5)", "(6)", "()"}, "ApplyMomentum(%a, %a, %c, %b, %c)", Kind::Unequal},
  }));
  const Inferred inferred(programText(inputs, body));
  INFO(body);
  REQUIRE(inferred.inference.faults.size() == 1);
  CHECK(inferred.inference.faults[0].misfit.kind == kind);
  CHECK(inferred.result() == "?");
}

}  // namespace
}  // namespace irnav::testing

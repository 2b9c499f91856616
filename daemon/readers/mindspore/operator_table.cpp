#include "readers/mindspore/operator_table.h"

#include <unordered_map>

#include "support/text.h"

namespace irnav::mindspore {
namespace {

using enum Family;

const std::vector<OperatorRow>& operatorRows() {
  static const std::vector<OperatorRow> kRows = {
      // One tensor in, and one like it out.
      {Like,
       "Abs Neg Sign Square Ceil Floor Round Rint Trunc Frac Conj BitwiseNot Invert Inv NanToNum ReLU ReLU6 "
       "ReLUV3 GeLU Gelu GeluExt NpuGelu FastGeLU FastGelu SiLU Elu EluExt CeLU SeLU SeLUExt Mish MishExt "
       "HSwish "
       "HSigmoid HShrink SoftShrink Softplus SoftplusExt Softsign Hardtanh Threshold LeakyReLUExt PReLU "
       "Softmax "
       "LogSoftmax L2Normalize LRN CumSum CumProd Tril TrilExt Triu Roll ReverseV2 ReverseSequence Identity "
       "identity Clone Copy Contiguous TensorMove StopGradient Detach OnesLike ZerosLike ToDevice FormatCast "
       "TransData DumpGradient InsertGradientOf HookBackward CellBackwardHook AShardIdentity ClampScalar "
       "ClipByValue ClipByNorm DropoutDoMask DropoutDoMaskExt FuncDropoutExt Dropout2dExt BernoulliExt "
       "UniformExt RotaryPositionEmbedding MaskedFillScalar MaskedScatter IndexFill IndexFillScalar "
       "IndexFillTensor IndexAdd IndexAddExt IndexPut InnerInplaceIndexPut Scatter ScatterValue "
       "ScatterAddExt "
       "ScatterUpdate ScatterAdd ScatterSub ScatterMul ScatterDiv ScatterMax ScatterMin ScatterNdUpdate "
       "ScatterNdAdd ScatterNdSub TensorScatterUpdate TensorScatterAdd TensorScatterSub TensorScatterMul "
       "TensorScatterDiv TensorScatterMax TensorScatterMin TensorScatterElements TensorCopySlices "
       "KVCacheScatterUpdate BatchNormElemt Cholesky CholeskyInverse MatrixSetDiagV3 MatrixBandPart "
       "MatrixInverse MatrixInverseExt MatrixExp "
       "Assign AssignAdd AssignSub LARSUpdate Cross SigmoidCrossEntropyWithLogits",
       "", "0"},
      {Like,
       "Exp Exp2 Expm1 Log Log2 Log10 Log1p Logit Sqrt Rsqrt Reciprocal Sin Cos Tan Sinh Cosh Tanh Asin "
       "AsinExt "
       "ACos AcosExt Atan AtanExt Asinh AsinhExt Acosh AcoshExt Atanh Sinc Erf Erfc Erfinv Sigmoid Lgamma "
       "Digamma",
       "", "0:~Float32"},
      {Like, "IsFinite IsInf IsNan IsNegInf LogicalNot", "", "0:Bool"},
      {Like, "Cast ToDtype OnesLikeExt ZerosLikeExt EmptyLike", "_ type", "0"},
      {Like, "FullLike LogSoftmaxExt", "_ _ type", "0"},
      {Like, "CumsumExt", "_ _ type", "0:~Int64"},
      {Like, "RandLikeExt RandnLike", "_ _ _ type", "0"},
      {Like, "RandIntLike", "_ _ _ _ _ type", "0"},
      {Like, "ToOther TypeAs", "", "0:1"},
      {Like, "ViewAs ExpandAs", "", "1:0"},
      {Like, "LogSigmoid", "", "0 0"},
      {Like, "Dropout", "", "0 0"},
      {Like, "DropoutExt", "", "0 ?"},
      {Like, "Generator", "", "(1):Int64 (1):Int64 ?"},
      {Like, "Dropout2D Dropout3D", "", "0 0:Bool"},
      {Like, "Sort", "", "0 0:Int32"},
      {Like, "SortExt Cummax CumminExt", "", "0 0:Int64"},
      {Like, "Cummin", "", "0 0:Int32"},
      {Like, "ArgSort", "", "0:Int64"},
      {Like, "EnvironGet", "", "2"},
      {Like, "ApplyRotaryPosEmb", "", "0 1"},

      // Elementwise, over several tensors.
      {Broadcast,
       "Add TensorAdd AddV2 AddExt AddScalar Sub SubExt SubScalar Mul Muls MulNoNan RealDiv DivNoNan Xdivy "
       "FloorDiv "
       "FloorDivScalar TruncateDiv Mod FloorMod TruncateMod FmodTensor FmodScalar RemainderTensorTensor "
       "RemainderTensorScalar RemainderScalarTensor Pow PowTensorScalar PowScalarTensor Maximum Minimum Fmax "
       "Fmin "
       "SquaredDifference Hypot Gcd Lcm NextAfter Lerp LerpScalar Addcmul AddcmulExt Addcdiv AddcdivExt "
       "ClampTensor BitwiseAnd BitwiseOr BitwiseXor BitwiseAndTensor BitwiseOrTensor BitwiseXorTensor "
       "BitwiseAndScalar BitwiseOrScalar BitwiseXorScalar LeftShift RightShift DivMod DivMods"},
      {Broadcast, "Div Divs Atan2 Atan2Ext Xlogy XLogYScalarOther XLogYScalarSelf LogAddExp LogAddExp2", "",
       "*:~Float32"},
      {Broadcast,
       "Equal EqScalar NotEqual NeScalar Less LessScalar LessEqual Greater GreaterEqual GreaterEqualScalar "
       "LogicalAnd LogicalOr LogicalXor IsClose ApproximateEqual",
       "", "*:Bool"},
      {Broadcast, "Select SelectV2"},
      {Broadcast, "MaskedFill", "", "*:0"},
      {Sum, "AddN AccumulateNV2"},
      {Bias, "BiasAdd", "_ _ format"},

      // Gradients that are like one of their operands.
      {Like,
       "ReluGrad ReLU6Grad ReluGradV2 GeLUGrad GeluGrad GeluGradExt FastGeLUGrad SiLUGrad EluGrad EluGradExt "
       "SeluGrad MishGradExt HSwishGrad HSigmoidGrad HShrinkGrad SoftShrinkGrad SoftplusGrad SoftplusGradExt "
       "HardtanhGrad ThresholdGrad LeakyReLUGradExt LogSigmoidGrad LogitGrad TanhGrad SigmoidGrad SqrtGrad "
       "RsqrtGrad ReciprocalGrad InvGrad AbsGrad AsinGrad ACosGrad AtanGrad AsinhGrad AcoshGrad SoftmaxGrad "
       "SoftmaxBackward LogSoftmaxGrad DropoutGrad DropoutGradExt L2NormalizeGrad LRNGrad BatchNormElemtGrad "
       "MaxPoolGrad MaxPool3DGrad MaxPoolGradWithArgmax MaxPoolGradWithArgmaxV2 MaxPoolGradWithIndices "
       "MaxPoolGradWithMask MaxPool3DGradWithArgmax AvgPoolGrad MaskedSelectGrad NLLLossGrad "
       "SmoothL1LossGrad "
       "SoftMarginLossGrad BinaryCrossEntropyGrad SigmoidCrossEntropyWithLogitsGrad GatherDGradV2 "
       "CholeskyGrad",
       "", "0"},
      {Like,
       "GluGrad SwigluGrad AvgPool2DGrad AvgPool3DGradExt AdaptiveAvgPool2DGradExt AdaptiveAvgPool3DGradExt "
       "AdaptiveMaxPool2DGrad ResizeBilinearGrad ResizeBicubicGrad ResizeLinear1DGrad ReflectionPad1DGrad "
       "ReflectionPad2DGrad ReflectionPad3DGrad ReplicationPad1DGrad ReplicationPad2DGrad "
       "ReplicationPad3DGrad "
       "MSELossGradExt L1LossBackwardExt KLDivGrad KLDivLossGrad BinaryCrossEntropyWithLogitsBackward "
       "NLLLoss2dGrad CrossEntropyLossGrad SliceGrad CdistGrad",
       "", "1"},
      {Like, "MaximumGrad MinimumGrad", "", "0 1"},
      {Like, "PReLUGrad GridSampler2DGrad GridSampler3DGrad", "", "1 2"},
      {Like, "RotaryPositionEmbeddingGrad", "", "0 1 2"},
      {Channels, "BiasAddGrad", "_ format"},
      {Filled,
       "StridedSliceGrad TraceV2Grad AdaptiveAvgPool2DGrad UpsampleNearest1DGrad UpsampleNearest2DGrad "
       "UpsampleNearest3DGrad UpsampleLinear1DGrad UpsampleBilinear2DGrad UpsampleBicubic2DGrad "
       "UpsampleTrilinear3DGrad",
       "_ sizes"},
      {Filled, "AvgPool3DGrad", "sizes input"},

      // Reductions.
      {Reduce, "ReduceSum", "_ axis keep skip_empty"},
      {Reduce, "ReduceMean ReduceMax ReduceMin ReduceProd LogSumExp", "_ axis keep"},
      {Reduce, "ReduceAll ReduceAny AnyExt", "_ axis keep", "*:Bool"},
      {Reduce, "MeanExt", "_ axis keep type"},
      {Reduce, "SumExt ProdExt Nansum", "_ axis keep type", "*:~Int64"},
      {Reduce, "Max Min MedianExt TraceExt Trace Dot Vdot L2Loss", "| axis=()"},
      {Reduce, "Any", "| axis=()", "*:Bool"},
      {Reduce, "MaxDim MinDim MedianDim", "_ axis keep", "* *:Int64"},
      {Reduce, "Kthvalue", "_ _ axis keep", "* *:Int64"},
      {Reduce, "ArgMaxWithValue ArgMinWithValue", "_ axis keep", "*:Int64 *"},
      {Reduce, "ArgMaxExt ArgMinExt CountNonZero", "_ axis keep", "*:Int64"},
      {Reduce, "Argmax Argmin", "_ axis type"},
      {Reduce, "Std Var", "_ axis _ keep"},
      {Reduce, "LpNormV2", "_ _ axis keep"},
      {Reduce, "StdMean VarMean ReduceStd", "_ axis _ keep", "* *"},
      {Reduce, "Norm LinalgVectorNorm", "_ _ axis keep type"},
      {Reduce, "LpNorm"},
      {Like, "SquareSumAll", "", "() ()"},
      {Like, "NPUGetFloatStatusV2 NPUClearFloatStatusV2", "", "(8):Int32"},
      {Like, "FloatStatus", "", "(1):Float32"},
      {Like, "AllFinite", "", "():Bool"},

      // Products.
      {MatMul, "MatMul BatchMatMul", "_ _ transpose_input transpose_other"},
      {MatMul, "MatMulExt BatchMatMulExt Mm Mv", "| transpose_input=0 transpose_other=0"},
      {MatMul, "Dense Cdist", "| transpose_input=0 transpose_other=1"},
      {MatMul, "Addmm Addmv Baddbmm", "_ input other | transpose_input=0 transpose_other=0"},
      {MatMul, "MatMulAllReduce", "| transpose_input=0 transpose_other=0"},
      {MatMul, "WeightQuantBatchMatmul", "_ _ _ _ _ _ _ transpose_input transpose_other", "*:0"},
      {MatMul, "QuantBatchMatmul", "_ _ _ _ _ _ transpose_input transpose_other type"},
      {Einsum, "Einsum"},
      {Given, "EinsumGrad", "value"},
      {Recurrent, "LSTM", "", "* 1 2 ? ?"},
      {Recurrent, "GRUV2 CudnnGRU", "", "* 1 ? ?"},
      {Like, "LSTMGrad", "", "0 1 2 3"},
      {Outer, "Outer Ger"},

      // Norms.
      {Statistics, "LayerNorm LayerNormV3", "_ _ _ axis", "0 *:Float32 *:Float32"},
      {Statistics, "LayerNormExt", "_ sizes", "0 *:Float32 *:Float32"},
      {Statistics, "RmsNorm", "", "0 *:Float32"},
      {Statistics, "AddRmsNorm", "_ _ other", "0 *:Float32 0"},
      {Statistics, "AddLayerNormV2", "_ _ other", "0 *:Float32 *:Float32 0"},
      {GroupStatistics, "GroupNorm", "_ groups", "0 * *"},
      {Like, "BatchNorm SyncBatchNorm FusedBatchNorm", "", "0 1 1 1 1"},
      {Channels, "BatchNormExt", "", "0 *:Float32 *:Float32"},
      {Channels, "BatchNormStats", "", "*:Float32 *:Float32"},
      {Like, "InstanceNorm", "", "0 ? ?"},
      {Like, "LayerNormGrad", "", "0 4 4"},
      {Like, "LayerNormGradV3", "", "0 4:Float32 4:Float32"},
      {Like, "LayerNormGradExt", "", "1 5 6"},
      {Like, "RmsNormGrad", "", "1 3:Float32"},
      {Like, "GroupNormGrad", "", "1 4 4"},
      {Like, "BatchNormGrad BatchNormGradExt SyncBatchNormGrad InstanceNormGrad", "", "1 2 2"},

      // Attention and gates.
      {Attention, "FlashAttentionScore", "_ _ other _ _ _ _ _ _ _ count _ _ _ _ _ layout | sizes=(8)",
       "*:Float32 *:Float32 (1) 0"},
      {Like, "FlashAttentionScoreGrad", "", "0 1 2 ?"},
      {Like, "PromptFlashAttention IncreFlashAttention PagedAttention PagedAttentionMask", "", "0"},
      {Stretch, "GLU Swiglu", "_ axis | count=1 groups=2"},

      // Losses.
      {Loss, "MSELossExt L1LossExt SoftMarginLoss KLDiv KLDivLoss", "_ _ reduction"},
      {Loss, "SmoothL1Loss BinaryCrossEntropy", "_ _ _ reduction"},
      {Loss, "BCEWithLogitsLoss", "_ _ _ _ reduction"},
      {Loss, "NLLLoss NLLLoss2d", "_ _ _ reduction | axis=1", "* ():2"},
      {Loss, "SoftmaxCrossEntropyWithLogits", "| axis=1 reduction=none", "* 0"},
      {Loss, "SparseSoftmaxCrossEntropyWithLogitsV2", "| axis=1 reduction=none", "* 0"},
      {Loss, "SparseSoftmaxCrossEntropyWithLogits", "| axis=1 reduction=mean"},

      // Optimisers.
      {Like, "ApplyMomentum ApplyAdagradDA", "_ twin _ twin", "0"},
      {Like, "SGD", "_ twin _ twin", "0"},
      {Like, "ApplyGradientDescent", "_ _ twin", "0"},
      {Like,
       "ApplyRMSProp ApplyCenteredRMSProp ApplyFtrl Lamb ApplyProximalGradientDescent "
       "FusedWeightScaleApplyMomentum",
       "", "0"},
      {Like,
       "ApplyAdagrad ApplyAdagradV2 ApplyProximalAdagrad ApplyKerasMomentum ApplyAddSign ApplyPowerSign",
       "_ twin", "0 1"},
      {Like, "AdamWeightDecay", "_ twin twin _ _ _ _ _ twin", "0 1 2"},
      {Like, "Adam ApplyAdam", "_ twin twin _ _ _ _ _ _ twin", "0 1 2"},
      {Like, "AdamW", "_ twin twin _ twin", "0 1 2"},
      {Like, "ApplyAdamW ApplyAdaMax ApplyAdadelta FusedCastAdamWeightDecay", "_ twin twin", "0 1 2"},
      {Like, "ApplyAdamWithAmsgrad ApplyAdamWithAmsgradV2", "_ twin twin twin", "0 1 2 3"},

      // New tensors, and numbers.
      {Filled, "Zeros Ones Empty", "sizes type", "*:~Float32"},
      {Filled, "FillV2", "sizes input"},
      {Filled, "FillScalar FillTensor", "sizes input type"},
      {Filled, "Fill", "type sizes"},
      {Filled, "NewZeros NewOnes NewEmpty", "_ sizes type"},
      {Filled, "NewFull", "_ sizes _ type"},
      {Filled, "RandExt Randn", "sizes _ _ type=F32"},
      {Filled, "RandInt", "_ _ sizes _ _ type=I64"},
      {Filled, "StandardNormal UniformReal StandardLaplace", "sizes", "*:Float32"},
      {Filled, "UniformInt", "sizes", "*:Int32"},
      {Filled, "NormalFloatFloat", "_ _ sizes", "*:Float32"},
      {Filled, "AsStrided", "_ sizes"},
      {Filled, "ScatterNd", "_ input sizes"},
      {Filled, "MaskedSelect", "| sizes=(-1)"},
      {Filled, "Unique", "| sizes=(-1)", "* 0:Int32"},
      {Matrix, "Eye", "count end type"},
      {Matrix, "LinSpace LinSpaceExt", "_ _ count type=F32"},
      {Matrix, "RandpermExt", "count _ _ type=I64"},
      {Range, "Range", "begin end step"},
      {Range, "Arange", "begin end step type"},
      {ShapeOf, "Shape"},
      {TypeOf, "DType"},
      {Given, "DtypeToEnum", "_ _ value"},
      {FromNumbers, "ScalarToTensor TupleToTensor ListToTensor", "_ type"},
      {Number,
       "ScalarAdd ScalarSub ScalarMul ScalarDiv ScalarFloorDiv ScalarMod ScalarPow ScalarUsub ScalarMax "
       "ScalarMin "
       "ScalarEq ScalarLt ScalarLe ScalarGt ScalarGe ScalarCast ScalarBool BoolNot TensorToScalar Rank Size"},
      {Given, "GetNext"},
      {Opaque,
       "Print RefToEmbed EnvironCreate EnvironSet EnvironAdd TensorDump TensorSummary ScalarSummary "
       "HistogramSummary ImageSummary Barrier"},
      {Differentiate, "J"},

      // Layout.
      {Reshape, "Reshape View", "_ sizes"},
      {Flatten, "Flatten", "| axis=1 other_axis=-1"},
      {Flatten, "FlattenExt", "_ axis other_axis"},
      {InsertAxis, "ExpandDims ExpandDimsView", "_ axis"},
      {Squeeze, "Squeeze", "_ axis"},
      {Permute, "Transpose TransposeView", "_ axis"},
      {Permute, "TExt", "| axis=None"},
      {SwapAxes, "TransposeExt TransposeExtView", "_ axis other_axis"},
      {Diagonal, "Diagonal DiagonalView", "_ begin axis other_axis"},
      {Expand, "BroadcastTo BroadcastToView DynamicBroadcastTo", "_ sizes"},
      {Tile, "Tile Repeat", "_ sizes"},
      {Stretch, "RepeatInterleaveInt", "_ count axis"},
      {Stretch, "RepeatInterleaveGrad", "_ groups axis | count=1"},
      {Concat, "Concat", "_ axis"},
      {Stack, "Stack StackExt Pack", "_ axis"},
      {Pad,
       "Pad PadV3 MirrorPad ConstantPadND ReflectionPad1D ReflectionPad2D ReflectionPad3D ReplicationPad1D "
       "ReplicationPad2D "
       "ReplicationPad3D",
       "_ padding"},
      {Crop, "PadV3Grad MirrorPadGrad", "_ padding"},
      {DepthToSpace, "DepthToSpace PixelShuffle", "_ count"},
      {SpaceToDepth, "SpaceToDepth"},

      // Parts of a tensor.
      {Unstack, "Unstack UnstackExt UnstackExtView Unpack", "_ axis"},
      {SplitEvenly, "Split", "_ axis count"},
      {SplitBySize, "SplitTensor SplitTensorView SplitWithSize SplitWithSizeView", "_ sizes axis"},
      {SplitBySize, "SplitV"},
      {Chunk, "Chunk ChunkView", "_ count axis"},
      {StridedSlice, "StridedSlice",
       "_ begin end step begin_mask end_mask ellipsis_mask new_axis_mask shrink_mask"},
      {Slice, "Slice", "_ begin sizes"},
      {SliceAxis, "SliceExt SliceExtView", "_ axis begin end step"},
      {ResizeAxis, "Narrow NarrowView", "_ axis _ count"},
      {ResizeAxis, "TopK", "_ count | axis=-1", "* *:Int32"},
      {ResizeAxis, "TopkExt", "_ count axis", "* *:Int64"},
      {Reduce, "SelectExt SelectExtView", "_ axis"},
      {Gather, "Gather GatherV2 SparseGatherV2", "_ _ axis batch_axes"},
      {Gather, "IndexSelect", "_ axis other"},
      {Gather, "Embedding", "other input | axis=0"},
      {Gather, "EmbeddingLookup", "| axis=0"},
      {Like, "GatherD", "_ axis", "2:0"},
      {Like, "Take", "", "1:0"},
      {GatherPoints, "GatherNd GatherNdExt"},
      {Index, "Index InnerIndex"},
      {OneHot, "OneHot OneHotExt", "_ count _ _ axis", "*:2"},
      {Segments,
       "UnsortedSegmentSum UnsortedSegmentMax UnsortedSegmentMin UnsortedSegmentProd EmbeddingDenseBackward",
       "_ _ count"},
      {Coordinates, "NonZero", "", "*:Int64"},

      // Windows.
      {Convolution, "Conv2D Conv3D"},
      {Convolution, "Conv3DTranspose", "| transposed=1"},
      {Convolution, "Conv1DExt Conv2DExt Conv3DExt", "_ _ _ stride padding dilation groups"},
      {Convolution, "Conv1DPadding Conv2DPadding Conv3DPadding", "_ _ _ stride pad_mode dilation groups"},
      {Convolution, "Convolution", "_ _ _ stride padding dilation transposed output_padding groups"},
      {Convolution, "ConvolutionStr", "_ _ _ stride pad_mode dilation transposed output_padding groups"},
      {Convolution, "ConvTranspose2D", "_ _ _ stride padding output_padding groups dilation | transposed=1"},
      {Filled,
       "Conv2DBackpropInput Conv2DTranspose Conv2DBackpropFilter Conv3DBackpropFilter Conv3DBackpropInput",
       "_ _ sizes"},
      {Channels, "ConvolutionGrad ConvolutionStrGrad", "", "1 2 *"},
      {Pool, "MaxPool AvgPool", "_ kernel stride pad_mode format | count=2"},
      {Pool, "MaxPool3D AvgPool3D", "| count=3"},
      {Pool, "AvgPool1D", "_ kernel stride padding round_up | count=1"},
      {Pool, "AvgPool2D", "_ kernel stride padding round_up | count=2"},
      {Pool, "AvgPool3DExt", "_ kernel stride padding round_up | count=3"},
      {Pool, "MaxPoolWithArgmax", "| count=2", "* *:Int32"},
      {Pool, "MaxPoolWithIndices MaxPoolWithArgmaxV2", "_ kernel stride padding dilation round_up | count=2",
       "* *:Int64"},
      {Pool, "MaxPool3DWithArgmax", "| count=3", "* *:Int64"},
      {Pool, "MaxPoolWithMask", "_ kernel stride padding dilation round_up | count=2", "* ?"},
      {Patches, "Im2ColExt Col2ImGrad", "_ kernel dilation padding stride"},
      {Resize,
       "AdaptiveAvgPool1D AdaptiveAvgPool2D AdaptiveAvgPool2DExt AdaptiveAvgPool3D AdaptiveAvgPool3DExt "
       "ResizeBilinear ResizeBilinearV2 ResizeBicubic ResizeLinear1D ResizeNearestNeighbor "
       "ResizeNearestNeighborV2 ResizeNearestNeighborGrad ResizeNearestNeighborV2Grad",
       "_ sizes"},
      {Resize, "AdaptiveMaxPool1D AdaptiveMaxPool2D", "_ sizes", "* *:Int64"},
      {Resize,
       "UpsampleNearest1D UpsampleNearest2D UpsampleNearest3D UpsampleLinear1D UpsampleBilinear2D "
       "UpsampleBicubic2D UpsampleTrilinear3D",
       "_ sizes scales"},
      {Sample, "GridSampler2D GridSampler3D"},

      // Collectives, and what the parallel passes insert.
      {Like,
       "AllReduce InnerCommAllReduce Reduce Send _Send InnerCommIsend _MirrorOperator "
       "_MirrorMiniStepOperator "
       "_MirrorMicroStepOperator _VirtualDiv _VirtualAdd _VirtualAssignAdd _VirtualAccuGrad _VirtualOutput "
       "_VirtualPipelineEnd _VirtualAssignKvCache _MirrorSilentCheck",
       "", "0"},
      {Given, "Broadcast", "value"},
      {GatherRanks, "AllGather InnerCommAllGather CollectiveGather _HostAllGather", "_ count"},
      {GatherRanks, "_MiniStepAllGather _MicroStepAllGather"},
      {ScatterRanks, "ReduceScatter InnerCommReduceScatter CollectiveScatter _HostReduceScatter", "_ count"},
      {ExchangeRanks, "AlltoAll AllToAll _AlltoAll"},
      {Pad, "NeighborExchangeV2"},
      {Crop, "NeighborExchangeV2Grad"},
      {Filled, "Receive _Receive"},
      {Filled, "InnerCommIrecv", "_ _ sizes _ type"},
      {Filled, "_GetTensorSlice", "_ _ _ sizes"},
      {Bundle, "_VirtualDataset"},
  };
  return kRows;
}

}  // namespace

const OperatorRow* rowOfOperator(std::string_view op) {
  static const auto kByName = [] {
    std::unordered_map<std::string_view, const OperatorRow*> rows;
    for (const OperatorRow& row : operatorRows()) {
      for (const std::string_view name : split(row.names, ' ')) rows.emplace(name, &row);
    }
    return rows;
  }();
  // Every operator that works in place gives its first operand back.
  const auto found = kByName.find(op.starts_with("Inplace") ? "Identity" : op);
  return found == kByName.end() ? nullptr : found->second;
}

}  // namespace irnav::mindspore

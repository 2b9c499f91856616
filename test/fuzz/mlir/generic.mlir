#loc4 = loc("control.mlir":6:28)
#loc5 = loc("control.mlir":6:37)
#loc6 = loc("control.mlir":6:48)
#loc12 = loc("control.mlir":13:9)
#loc15 = loc("control.mlir":22:18)
#loc16 = loc("control.mlir":22:27)
#loc19 = loc("control.mlir":24:23)
#loc20 = loc("control.mlir":24:32)
#loc23 = loc("control.mlir":28:10)
#loc24 = loc("control.mlir":28:19)
#loc29 = loc("control.mlir":35:20)
#loc30 = loc("control.mlir":35:42)
#loc31 = loc("control.mlir":35:55)
#loc41 = loc("control.mlir":44:20)
#loc42 = loc("control.mlir":44:54)
#loc43 = loc("control.mlir":44:68)
#loc63 = loc("control.mlir":68:11)
"builtin.module"() <{sym_name = "control"}> ({
  "memref.global"() <{constant, initial_value = dense<[1, 2, 4, 8]> : tensor<4xi32>, sym_name = "table", sym_visibility = "private", type = memref<4xi32>}> : () -> () loc(#loc1)
  "func.func"() <{function_type = (i32) -> (), sym_name = "report", sym_visibility = "private"}> ({
  }) : () -> () loc(#loc2)
  "func.func"() <{function_type = (i32, i32, i32) -> i32, sym_name = "clamp", sym_visibility = "private"}> ({
  ^bb0(%arg16: i32 loc("control.mlir":6:28), %arg17: i32 loc("control.mlir":6:37), %arg18: i32 loc("control.mlir":6:48)):
    %31 = "arith.cmpi"(%arg16, %arg17) <{predicate = 2 : i64}> : (i32, i32) -> i1 loc(#loc7)
    "cf.cond_br"(%31, %arg17)[^bb2, ^bb1] <{operandSegmentSizes = array<i32: 1, 1, 0>}> : (i1, i32) -> () loc(#loc8)
  ^bb1:  // pred: ^bb0
    %32 = "arith.cmpi"(%arg16, %arg18) <{predicate = 4 : i64}> : (i32, i32) -> i1 loc(#loc9)
    %33 = "arith.select"(%32, %arg18, %arg16) : (i1, i32, i32) -> i32 loc(#loc10)
    "cf.br"(%33)[^bb2] : (i32) -> () loc(#loc11)
  ^bb2(%34: i32 loc("control.mlir":13:9)):  // 2 preds: ^bb0, ^bb1
    "func.return"(%34) : (i32) -> () loc(#loc13)
  }) : () -> () loc(#loc3)
  "func.func"() <{function_type = (i32, i32) -> i32, sym_name = "gcd"}> ({
  ^bb0(%arg10: i32 loc("control.mlir":22:18), %arg11: i32 loc("control.mlir":22:27)):
    %27 = "arith.constant"() <{value = 0 : i32}> : () -> i32 loc(#loc17)
    %28:2 = "scf.while"(%arg10, %arg11) ({
    ^bb0(%arg14: i32 loc("control.mlir":24:23), %arg15: i32 loc("control.mlir":24:32)):
      %30 = "arith.cmpi"(%arg15, %27) <{predicate = 1 : i64}> : (i32, i32) -> i1 loc(#loc21)
      "scf.condition"(%30, %arg14, %arg15) : (i1, i32, i32) -> () loc(#loc22)
    }, {
    ^bb0(%arg12: i32 loc("control.mlir":28:10), %arg13: i32 loc("control.mlir":28:19)):
      %29 = "arith.remsi"(%arg12, %arg13) : (i32, i32) -> i32 loc(#loc25)
      "scf.yield"(%ar
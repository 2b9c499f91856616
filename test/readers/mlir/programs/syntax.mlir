// Operations whose custom syntax is unusual: arguments in odd places, continued lines, nested symbols.
#set = affine_set<(d0) : (d0 - 1 >= 0)>
module attributes {gpu.container_module, transform.with_named_sequence} {
  llvm.mlir.global internal constant @"a b"("hi {\00") {addr_space = 0 : i32}
  llvm.mlir.global internal @g() {addr_space = 0 : i32} : i32 {
    %0 = llvm.mlir.constant(1 : i32) : i32
    llvm.return %0 : i32
  }
  gpu.module @k {
    gpu.func @kern(%arg0: f32) workgroup(%arg1 : memref<4xf32, 3>) kernel {
      gpu.return
    }
  }
  func.func @f(%arg0: tensor<4xf32> {a.b = 1 : i64}, %arg1: index, %arg2: memref<4xf32>, %arg3: f32, %arg4: !llvm.struct<(i32, f32)>) -> tensor<4xf32> attributes {x = {y}} {
    %c1 = arith.constant 1 : index
    gpu.launch blocks(%arg5, %arg6, %arg7) in (%arg11 = %c1, %arg12 = %c1, %arg13 = %c1) threads(%arg8, %arg9, %arg10) in (%arg14 = %c1, %arg15 = %c1, %arg16 = %c1) {
      memref.store %arg3, %arg2[%arg5] : memref<4xf32>
      gpu.terminator
    }
    gpu.launch_func  @k::@kern blocks in (%c1, %c1, %c1) threads in (%c1, %c1, %c1)  args(%arg3 : f32)
    %0 = scf.forall (%arg5) in (%arg1) shared_outs(%arg6 = %arg0) -> (tensor<4xf32>) {
      scf.forall.in_parallel {
        tensor.parallel_insert_slice %arg0 into %arg6[0] [4] [1] : tensor<4xf32> into tensor<4xf32>
      }
    }
    %1 = scf.parallel (%arg5, %arg6) = (%arg1, %arg1) to (%c1, %c1) step (%c1, %c1) init (%arg3) -> f32 {
      scf.reduce(%arg3 : f32) {
      ^bb0(%arg7: f32, %arg8: f32):
        scf.reduce.return %arg7 : f32
      }
    }
    %2 = tensor.empty() : tensor<f32>
    %reduced = linalg.reduce ins(%arg0 : tensor<4xf32>) outs(%2 : tensor<f32>) dimensions = [0]
      (%in: f32, %init: f32) {
        %7 = arith.addf %in, %init : f32
        %8 = arith.addf %7, %init : f32
        linalg.yield %8 : f32
      }
    %mapped = linalg.map { arith.addf } ins(%arg0, %arg0 : tensor<4xf32>, tensor<4xf32>) outs(%arg0 : tensor<4xf32>)
    %mapped_0 = linalg.map ins(%arg0 : tensor<4xf32>) outs(%arg0 : tensor<4xf32>)
      (%in: f32) {
        %7 = arith.addf %in, %arg3 : f32
        linalg.yield %7 : f32
      }
    affine.if #set(%arg1) {
    } else {
      memref.store %arg3, %arg2[%arg1] : memref<4xf32>
    }
    %3 = scf.index_switch %arg1 -> f32
    case 2 {
      scf.yield %arg3 : f32
    }
    default {
      scf.yield %arg3 : f32
    }
    %cst = arith.constant dense_resource<blob> : tensor<2xi32>
    %token, %bodyResults = async.execute -> !async.value<f32> {
      async.yield %arg3 : f32
    }
    %token_1 = async.execute [%token] (%bodyResults as %arg5: !async.value<f32>) {
      async.yield
    }
    %4 = arith.index_cast %arg1 : index to i32
    %5 = vector.transfer_read %arg2[%arg1], %arg3 {in_bounds = [true]} : memref<4xf32>, vector<[4]xf32>
    %6 = llvm.extractvalue %arg4[0] : !llvm.struct<(i32, f32)>
    %f = constant @h : () -> ()
    call_indirect %f() : () -> ()
    return %0 : tensor<4xf32>
  }
  func.func private @h()
}

{-#
  dialect_resources: {
    builtin: {
      blob: "0x040000000100000002000000"
    }
  }
#-}


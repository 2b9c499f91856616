// Two dense layers on tensors.
#matrix = affine_map<(i, j) -> (i, j)>
#row = affine_map<(i, j) -> (j)>
module @mlp {
  func.func private @relu(%x: tensor<4x16xf32>) -> tensor<4x16xf32> {
    %zero = arith.constant 0.0 : f32
    %out = tensor.empty() : tensor<4x16xf32>
    %y = linalg.generic {indexing_maps = [#matrix, #matrix], iterator_types = ["parallel", "parallel"]}
        ins(%x : tensor<4x16xf32>) outs(%out : tensor<4x16xf32>) {
    ^bb0(%in: f32, %unused: f32):
      %clipped = arith.maximumf %in, %zero : f32
      linalg.yield %clipped : f32
    } -> tensor<4x16xf32>
    return %y : tensor<4x16xf32>
  }

  func.func @forward(%x: tensor<4x8xf32>, %w1: tensor<8x16xf32>, %bias: tensor<16xf32>,
                     %w2: tensor<16x2xf32>) -> tensor<4x2xf32> {
    %zero = arith.constant 0.0 : f32
    %zero_again = arith.constant 0.0 : f32
    %e1 = tensor.empty() : tensor<4x16xf32>
    %acc1 = linalg.fill ins(%zero : f32) outs(%e1 : tensor<4x16xf32>) -> tensor<4x16xf32>
    %h = linalg.matmul ins(%x, %w1 : tensor<4x8xf32>, tensor<8x16xf32>) outs(%acc1 : tensor<4x16xf32>) -> tensor<4x16xf32>
    %e2 = tensor.empty() : tensor<4x16xf32>
    %biased = linalg.generic {indexing_maps = [#matrix, #row, #matrix], iterator_types = ["parallel", "parallel"]}
        ins(%h, %bias : tensor<4x16xf32>, tensor<16xf32>) outs(%e2 : tensor<4x16xf32>) {
    ^bb0(%a: f32, %b: f32, %unused: f32):
      %sum = arith.addf %a, %b : f32
      linalg.yield %sum : f32
    } -> tensor<4x16xf32>
    %active = func.call @relu(%biased) : (tensor<4x16xf32>) -> tensor<4x16xf32>
    %e3 = tensor.empty() : tensor<4x2xf32>
    %acc2 = linalg.fill ins(%zero_again : f32) outs(%e3 : tensor<4x2xf32>) -> tensor<4x2xf32>
    %logits = linalg.matmul ins(%active, %w2 : tensor<4x16xf32>, tensor<16x2xf32>) outs(%acc2 : tensor<4x2xf32>) -> tensor<4x2xf32>
    return %logits : tensor<4x2xf32>
  }
}

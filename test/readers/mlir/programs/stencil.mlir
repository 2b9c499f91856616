// Affine loop nests, full of operations that look alike.
func.func @blur(%in: memref<64x64xf32>, %out: memref<64x64xf32>) {
  %tmp = memref.alloc() : memref<64x64xf32>
  affine.for %i = 1 to 63 {
    affine.for %j = 1 to 63 {
      %third = arith.constant 0.333 : f32
      %l = affine.load %in[%i, %j - 1] : memref<64x64xf32>
      %c = affine.load %in[%i, %j] : memref<64x64xf32>
      %r = affine.load %in[%i, %j + 1] : memref<64x64xf32>
      %lc = arith.addf %l, %c : f32
      %all = arith.addf %lc, %r : f32
      %mean = arith.mulf %all, %third : f32
      affine.store %mean, %tmp[%i, %j] : memref<64x64xf32>
    }
  }
  affine.for %i = 1 to 63 {
    affine.for %j = 1 to 63 {
      %third = arith.constant 0.333 : f32
      %u = affine.load %tmp[%i - 1, %j] : memref<64x64xf32>
      %c = affine.load %tmp[%i, %j] : memref<64x64xf32>
      %c_again = affine.load %tmp[%i, %j] : memref<64x64xf32>
      %d = affine.load %tmp[%i + 1, %j] : memref<64x64xf32>
      %uc = arith.addf %u, %c : f32
      %all = arith.addf %uc, %d : f32
      %mean = arith.mulf %all, %third : f32
      %edge = arith.subf %c_again, %mean : f32
      affine.store %edge, %out[%i, %j] : memref<64x64xf32>
    }
  }
  memref.dealloc %tmp : memref<64x64xf32>
  return
}

func.func @softmax(%row: memref<32xf32>) {
  %lowest = arith.constant -3.0e38 : f32
  %max = affine.for %i = 0 to 32 iter_args(%m = %lowest) -> f32 {
    %v = affine.load %row[%i] : memref<32xf32>
    %larger = arith.maximumf %m, %v : f32
    affine.yield %larger : f32
  }
  %zero = arith.constant 0.0 : f32
  %total = affine.for %i = 0 to 32 iter_args(%s = %zero) -> f32 {
    %v = affine.load %row[%i] : memref<32xf32>
    %shifted = arith.subf %v, %max : f32
    %e = math.exp %shifted : f32
    affine.store %e, %row[%i] : memref<32xf32>
    %more = arith.addf %s, %e : f32
    affine.yield %more : f32
  }
  affine.parallel (%i) = (0) to (32) {
    %one = arith.constant 1.0 : f32
    %inverse = arith.divf %one, %total : f32
    %v = affine.load %row[%i] : memref<32xf32>
    %p = arith.mulf %v, %inverse : f32
    affine.store %p, %row[%i] : memref<32xf32>
  }
  return
}

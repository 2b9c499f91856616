// Loops, branches, several results, globals and calls, with work left for the optimiser.
module @control {
  memref.global "private" constant @table : memref<4xi32> = dense<[1, 2, 4, 8]>
  func.func private @report(i32)

  func.func private @clamp(%v: i32, %low: i32, %high: i32) -> i32 {
    %below = arith.cmpi slt, %v, %low : i32
    cf.cond_br %below, ^done(%low : i32), ^check
  ^check:
    %above = arith.cmpi sgt, %v, %high : i32
    %kept = arith.select %above, %high, %v : i32
    cf.br ^done(%kept : i32)
  ^done(%r: i32):
    return %r : i32
  }

  func.func private @unused(%v: i32) -> i32 {
    %twice = arith.addi %v, %v : i32
    return %twice : i32
  }

  func.func @gcd(%a: i32, %b: i32) -> i32 {
    %zero = arith.constant 0 : i32
    %r:2 = scf.while (%x = %a, %y = %b) : (i32, i32) -> (i32, i32) {
      %more = arith.cmpi ne, %y, %zero : i32
      scf.condition(%more) %x, %y : i32, i32
    } do {
    ^bb0(%x: i32, %y: i32):
      %rest = arith.remsi %x, %y : i32
      scf.yield %y, %rest : i32, i32
    }
    return %r#0 : i32
  }

  func.func @stats(%data: memref<?xi32>, %scale: i32, %mode: i32) -> (i32, i32) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c4 = arith.constant 4 : index
    %zero = arith.constant 0 : i32
    %one = arith.constant 1 : i32
    %limit = arith.constant 255 : i32
    %n = memref.dim %data, %c0 : memref<?xi32>
    %table = memref.get_global @table : memref<4xi32>
    %r:2 = scf.for %i = %c0 to %n step %c1 iter_args(%sum = %zero, %odd = %zero) -> (i32, i32) {
      %square = arith.muli %scale, %scale : i32
      %again = arith.muli %scale, %scale : i32
      %v = memref.load %data[%i] : memref<?xi32>
      %slot = arith.remui %i, %c4 : index
      %w = memref.load %table[%slot] : memref<4xi32>
      %low, %high = arith.mulsi_extended %v, %w : i32
      %same = arith.addi %high, %zero : i32
      %bit = arith.andi %v, %one : i32
      %is_odd = arith.cmpi eq, %bit, %one : i32
      %step:2 = scf.if %is_odd -> (i32, i32) {
        %t = arith.muli %low, %square : i32
        %more = arith.addi %odd, %one : i32
        scf.yield %t, %more : i32, i32
      } else {
        %t = arith.muli %same, %again : i32
        func.call @report(%t) : (i32) -> ()
        scf.yield %t, %odd : i32, i32
      }
      %clamped = func.call @clamp(%step#0, %zero, %limit) : (i32, i32, i32) -> i32
      %next = arith.addi %sum, %clamped : i32
      scf.yield %next, %step#1 : i32, i32
    }
    cf.switch %mode : i32, [default: ^plain, 1: ^reduce(%r#0 : i32), 2: ^reduce(%scale : i32)]
  ^reduce(%by: i32):
    %g = func.call @gcd(%by, %r#1) : (i32, i32) -> i32
    return %g, %r#1 : i32, i32
  ^plain:
    return %r#0, %r#1 : i32, i32
  }
}

#map = affine_map<(d0) -> (d0)>
module {
  func.func private @twice(%arg0: i32) -> i32 {
    %c1_i32 = arith.constant 1 : i32
    %c2_i32 = arith.constant 2 : i32
    return %c2_i32 : i32
  }
  func.func @through_a_loop_and_a_call(%arg0: index, %arg1: index, %arg2: i32) -> i32 {
    %c1_i32 = arith.constant 1 : i32
    %c2_i32 = arith.constant 2 : i32
    %true = arith.constant true
    %0 = scf.for %arg3 = %arg0 to %arg1 step %arg0 iter_args(%arg4 = %c1_i32) -> (i32) {
      %2 = scf.if %true -> (i32) {
        scf.yield %c1_i32 : i32
      } else {
        scf.yield %arg2 : i32
      }
      scf.yield %c1_i32 : i32
    }
    %1 = call @twice(%c1_i32) : (i32) -> i32
    return %c2_i32 : i32
  }
  func.func @positions(%arg0: memref<4xindex>) {
    linalg.generic {indexing_maps = [#map], iterator_types = ["parallel"]} outs(%arg0 : memref<4xindex>) {
    ^bb0(%out: index):
      %0 = linalg.index 0 : index
      linalg.yield %0 : index
    }
    return
  }
}


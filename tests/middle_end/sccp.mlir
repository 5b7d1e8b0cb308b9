// flags: --sccp
func.func private @twice(%x: i32) -> i32 {
  %y = arith.addi %x, %x : i32
  return %y : i32
}

func.func @through_a_loop_and_a_call(%n: index, %end: index, %other: i32) -> i32 {
  %one = arith.constant 1 : i32
  %last = scf.for %i = %n to %end step %n iter_args(%x = %one) -> i32 {
    %is_one = arith.cmpi eq, %x, %one : i32
    %next = scf.if %is_one -> i32 {
      scf.yield %x : i32
    } else {
      scf.yield %other : i32
    }
    scf.yield %next : i32
  }
  %result = call @twice(%last) : (i32) -> i32
  return %result : i32
}

// An op with no operands is not always a constant.
func.func @positions(%out: memref<4xindex>) {
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]} outs(%out : memref<4xindex>) {
  ^bb0(%old: index):
    %i = linalg.index 0 : index
    linalg.yield %i : index
  }
  return
}

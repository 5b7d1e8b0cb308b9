// flags: --loop-invariant-code-motion --symbol-privatize=exclude=branches
func.func @a_division_may_trap(%n: index, %end: index, %x: i32, %y: i32, %m: memref<i32>) {
  scf.for %i = %n to %end step %n {
    scf.for %j = %n to %end step %n {
      %product = arith.muli %x, %y : i32
      %quotient = arith.divsi %product, %y : i32
      memref.store %quotient, %m[] : memref<i32>
    }
  }
  return
}

func.func @branches(%c: i1, %x: i32, %m: memref<i32>) {
  cf.br ^loop
^loop:
  %square = arith.muli %x, %x : i32
  memref.store %square, %m[] : memref<i32>
  cf.cond_br %c, ^loop, ^exit
^exit:
  return
}

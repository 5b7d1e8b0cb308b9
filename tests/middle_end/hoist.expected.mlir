module {
  func.func private @a_division_may_trap(%arg0: index, %arg1: index, %arg2: i32, %arg3: i32, %arg4: memref<i32>) {
    %0 = arith.muli %arg2, %arg3 : i32
    scf.for %arg5 = %arg0 to %arg1 step %arg0 {
      scf.for %arg6 = %arg0 to %arg1 step %arg0 {
        %1 = arith.divsi %0, %arg3 : i32
        memref.store %1, %arg4[] : memref<i32>
      }
    }
    return
  }
  func.func @branches(%arg0: i1, %arg1: i32, %arg2: memref<i32>) {
    %0 = arith.muli %arg1, %arg1 : i32
    cf.br ^bb1
  ^bb1:  // 2 preds: ^bb0, ^bb1
    memref.store %0, %arg2[] : memref<i32>
    cf.cond_br %arg0, ^bb1, ^bb2
  ^bb2:  // pred: ^bb1
    return
  }
}


module {
  func.func @known(%arg0: i32) -> i32 {
    %0 = "t.two"(%arg0) : (i32) -> i32
    %1 = "t.once"(%0) : (i32) -> i32
    return %1 : i32
  }
  func.func @results(%arg0: i1, %arg1: index, %arg2: i32, %arg3: i32) -> (i32, i32, i32, i32, i32) {
    %true = arith.constant true
    %0 = arith.select %arg0, %arg2, %arg3 : i32
    %1 = scf.if %arg0 -> (i32) {
      %2 = "t.use"(%true) : (i1) -> i32
      scf.yield %2 : i32
    } else {
      scf.yield %arg3 : i32
    }
    scf.execute_region no_inline {
      "t.effect"() : () -> ()
      scf.yield
    }
    return %arg2, %0, %1, %1, %arg2 : i32, i32, i32, i32, i32
  }
  func.func @adjacent(%arg0: i1, %arg1: i32) -> i32 {
    %0 = scf.if %arg0 -> (i32) {
      %1 = "t.first"() : () -> i32
      scf.yield %1 : i32
    } else {
      "t.second"(%arg1) : (i32) -> ()
      scf.yield %arg1 : i32
    }
    return %0 : i32
  }
  func.func @nested(%arg0: i1, %arg1: i1) {
    %0 = arith.select %arg0, %arg1, %arg0 : i1
    scf.if %0 {
      "t.both"() : () -> ()
    }
    scf.if %arg1 {
      "t.yes"() : () -> ()
    } else {
      "t.no"() : () -> ()
    }
    return
  }
  func.func @trips(%arg0: i8) -> (i8, i8, i8, i8) {
    %c1_i8 = arith.constant 1 : i8
    %c4_i8 = arith.constant 4 : i8
    %0 = "t.once"(%arg0, %c1_i8) : (i8, i8) -> i8
    %1 = arith.addi %arg0, %c4_i8 : i8
    %2 = scf.for %arg1 = %arg0 to %1 step %c4_i8 iter_args(%arg2 = %arg0) -> (i8)  : i8 {
      scf.yield %c1_i8 : i8
    }
    return %arg0, %c4_i8, %0, %2 : i8, i8, i8, i8
  }
  func.func @carried(%arg0: index, %arg1: i32, %arg2: i32) -> (i32, i32, i32) {
    %c1 = arith.constant 1 : index
    %0 = scf.for %arg3 = %c1 to %arg0 step %c1 iter_args(%arg4 = %arg2) -> (i32) {
      %1 = "t.step"(%arg1, %arg4, %arg4) : (i32, i32, i32) -> i32
      scf.yield %1 : i32
    }
    return %arg1, %0, %0 : i32, i32, i32
  }
  func.func @while(%arg0: i32, %arg1: i32) -> (i32, i32, i1) {
    %true = arith.constant true
    %false = arith.constant false
    %0 = scf.while (%arg2 = %arg1) : (i32) -> i32 {
      %1 = "t.test"(%arg0, %arg2) : (i32, i32) -> i1
      scf.condition(%1) %arg2 : i32
    } do {
    ^bb0(%arg2: i32):
      %1 = "t.step"(%arg2, %arg2, %true) : (i32, i32, i1) -> i32
      scf.yield %1 : i32
    }
    return %arg0, %0, %false : i32, i32, i1
  }
  func.func @blocks(%arg0: i1, %arg1: i32) -> i32 {
    "t.before"() : () -> ()
    cf.cond_br %arg0, ^bb1, ^bb2(%arg1 : i32)
  ^bb1:  // pred: ^bb0
    %0 = "t.inner"() : () -> i32
    cf.br ^bb2(%0 : i32)
  ^bb2(%1: i32):  // 2 preds: ^bb0, ^bb1
    return %1 : i32
  }
  func.func @grids_with_few_points(%arg0: memref<4x4xindex>, %arg1: index) -> index {
    %c2 = arith.constant 2 : index
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    scf.parallel (%arg2) = (%c0) to (%arg1) step (%c1) {
      memref.store %arg1, %arg0[%c0, %arg2] : memref<4x4xindex>
      scf.reduce 
    }
    scf.forall (%arg2) in (%arg1) {
      memref.store %arg1, %arg0[%c2, %arg2] : memref<4x4xindex>
    }
    %0 = arith.muli %arg1, %arg1 : index
    return %0 : index
  }
}

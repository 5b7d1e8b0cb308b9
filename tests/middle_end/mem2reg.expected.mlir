module {
  func.func @regions(%arg0: index, %arg1: i1, %arg2: f32) -> f32 {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %0 = scf.for %arg3 = %c0 to %arg0 step %c1 iter_args(%arg4 = %arg2) -> (f32) {
      %1 = scf.if %arg1 -> (f32) {
        %2 = arith.addf %arg4, %arg2 : f32
        scf.yield %2 : f32
      } else {
        scf.yield %arg4 : f32
      }
      scf.yield %1 : f32
    }
    return %0 : f32
  }
  func.func @blocks(%arg0: i1, %arg1: f32, %arg2: f32) -> f32 {
    cf.cond_br %arg0, ^bb1, ^bb2(%arg1 : f32)
  ^bb1:  // pred: ^bb0
    cf.br ^bb2(%arg2 : f32)
  ^bb2(%0: f32):  // 2 preds: ^bb0, ^bb1
    return %0 : f32
  }
  func.func @an_unknown_region_keeps_the_slot(%arg0: f32) -> f32 {
    %alloca = memref.alloca() : memref<f32>
    "my.later"() ({
      memref.store %arg0, %alloca[] : memref<f32>
      "my.end"() : () -> ()
    }) : () -> ()
    %0 = memref.load %alloca[] : memref<f32>
    return %0 : f32
  }
}


module {
  func.func private @pass_on(%arg0: i32, %arg1: index) -> i32 {
    %c0 = arith.constant 0 : index
    %0 = scf.for %arg2 = %c0 to %arg1 step %arg1 iter_args(%arg3 = %arg0) -> (i32) {
      scf.yield %arg3 : i32
    }
    return %0 : i32
  }
  func.func @first(%arg0: i32, %arg1: f64, %arg2: index) -> i32 {
    %0 = call @pass_on(%arg0, %arg2) : (i32, index) -> i32
    return %0 : i32
  }
}


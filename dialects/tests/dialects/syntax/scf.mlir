module {
  func.func @conditionals(%arg0: i1, %arg1: i32, %arg2: index) {
    scf.if %arg0 {
    }
    scf.if %arg0 {
    } else {
    } {note}
    %0 = scf.if %arg0 -> (i32) {
      scf.yield %arg1 : i32
    } else {
      scf.yield %arg1 : i32
    }
    scf.index_switch %arg2 {note} 
    case 1 {
      scf.yield
    }
    case -2 {
      scf.yield
    }
    default {
    }
    %1:2 = scf.index_switch %arg2 -> i32, i1 
    default {
      scf.yield %arg1, %arg0 : i32, i1
    }
    scf.execute_region no_inline {
      scf.yield
    } {note}
    %2 = scf.execute_region -> i32 {
      cf.br ^bb1
    ^bb1:  // pred: ^bb0
      scf.yield %arg1 : i32
    }
    return
  }
  func.func @loops(%arg0: i1, %arg1: i32, %arg2: f32, %arg3: index) {
    scf.for %arg4 = %arg3 to %arg3 step %arg3 {
    }
    scf.for unsigned %arg4 = %arg1 to %arg1 step %arg1  : i32 {
    } {note}
    %0:2 = scf.for %arg4 = %arg3 to %arg3 step %arg3 iter_args(%arg5 = %arg2, %arg6 = %arg1) -> (f32, i32) {
      scf.yield %arg5, %arg6 : f32, i32
    }
    %1 = scf.for %arg4 = %arg1 to %arg1 step %arg1 iter_args(%arg5 = %arg2) -> (f32)  : i32 {
      scf.yield %arg5 : f32
    }
    scf.while : () -> () {
      scf.condition(%arg0)
    } do {
      scf.yield
    } attributes {note}
    %2 = scf.while (%arg4 = %arg1) : (i32) -> f32 {
      scf.condition(%arg0) {note} %arg2 : f32
    } do {
    ^bb0(%arg4: f32):
      scf.yield %arg1 : i32
    }
    return
  }
  func.func @grids(%arg0: index, %arg1: f32, %arg2: tensor<4xf32>) {
    scf.parallel (%arg3, %arg4) = (%arg0, %arg0) to (%arg0, %arg0) step (%arg0, %arg0) {
      scf.reduce 
    } {note}
    %0:2 = scf.parallel (%arg3) = (%arg0) to (%arg0) step (%arg0) init (%arg1, %arg0) -> (f32, index) {
      scf.reduce(%arg1, %arg3 : f32, index) {
      ^bb0(%arg4: f32, %arg5: f32):
        scf.reduce.return %arg4 : f32
      }, {
      ^bb0(%arg4: index, %arg5: index):
        scf.reduce.return %arg5 : index
      }
    }
    scf.forall (%arg3, %arg4) in (4, %arg0) {
    }
    %1 = scf.forall (%arg3) = (1) to (%arg0) step (2) shared_outs(%arg4 = %arg2) -> (tensor<4xf32>) {
      scf.forall.in_parallel {
        tensor.parallel_insert_slice %arg2 into %arg4[0] [4] [1] : tensor<4xf32> into tensor<4xf32>
      }
    }
    return
  }
}

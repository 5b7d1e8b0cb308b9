module {
  func.func @reduce(%arg0: index, %arg1: f32, %arg2: i32, %arg3: f32, %arg4: i32, %arg5: f32) -> (f32, i32, f32, f32, i32) {
    %0 = "tuple.make"(%arg1, %arg2) : (f32, i32) -> tuple<f32, i32>
    %1 = "tuple.make"(%arg3, %arg4) : (f32, i32) -> tuple<f32, i32>
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %2:4 = scf.parallel (%arg6) = (%c0) to (%arg0) step (%c1) init (%arg1, %arg2, %arg5, %0) -> (f32, i32, f32, tuple<f32, i32>) {
      %5 = arith.index_cast %arg6 : index to i32
      scf.reduce(%arg5, %5, %arg5, %1 : f32, i32, f32, tuple<f32, i32>) {
      ^bb0(%arg7: f32, %arg8: f32):
        %6 = arith.addf %arg7, %arg8 : f32
        scf.reduce.return %6 : f32
      }, {
      ^bb0(%arg7: i32, %arg8: i32):
        %6 = arith.muli %arg7, %arg8 : i32
        scf.reduce.return %6 : i32
      }, {
      ^bb0(%arg7: f32, %arg8: f32):
        scf.reduce.return %arg7 : f32
      }, {
      ^bb0(%arg7: tuple<f32, i32>, %arg8: tuple<f32, i32>):
        %6 = "tuple.get"(%arg7) <{index = 0 : i32}> : (tuple<f32, i32>) -> f32
        %7 = "tuple.get"(%arg7) <{index = 1 : i32}> : (tuple<f32, i32>) -> i32
        %8 = "tuple.get"(%arg8) <{index = 0 : i32}> : (tuple<f32, i32>) -> f32
        %9 = "tuple.get"(%arg8) <{index = 1 : i32}> : (tuple<f32, i32>) -> i32
        %10 = arith.cmpf ogt, %6, %8 : f32
        %11 = arith.select %10, %6, %8 : f32
        %12 = arith.select %10, %7, %9 : i32
        %13 = "tuple.make"(%11, %12) : (f32, i32) -> tuple<f32, i32>
        scf.reduce.return %13 : tuple<f32, i32>
      }
    }
    %3 = "tuple.get"(%2#3) <{index = 0 : i32}> : (tuple<f32, i32>) -> f32
    %4 = "tuple.get"(%2#3) <{index = 1 : i32}> : (tuple<f32, i32>) -> i32
    return %2#0, %2#1, %2#2, %3, %4 : f32, i32, f32, f32, i32
  }
}


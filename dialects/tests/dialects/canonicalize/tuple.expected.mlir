module {
  func.func @f(%arg0: tuple<i32, i32>) -> (i32, tuple<i32, i32>, tuple<i32, i32>, tuple<i32>) {
    %0 = "tuple.get"(%arg0) <{index = 0 : i32}> : (tuple<i32, i32>) -> i32
    %1 = "tuple.get"(%arg0) <{index = 1 : i32}> : (tuple<i32, i32>) -> i32
    %2 = "tuple.make"(%1, %0) : (i32, i32) -> tuple<i32, i32>
    %3 = "tuple.make"(%0) : (i32) -> tuple<i32>
    return %1, %arg0, %2, %3 : i32, tuple<i32, i32>, tuple<i32, i32>, tuple<i32>
  }
}

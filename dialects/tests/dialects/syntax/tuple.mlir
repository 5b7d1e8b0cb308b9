module {
  func.func @pair(%arg0: i32, %arg1: f32) -> f32 {
    %0 = "tuple.make"(%arg0, %arg1) : (i32, f32) -> tuple<i32, f32>
    %1 = "tuple.make"() : () -> tuple<>
    %2 = "tuple.get"(%0) <{index = 1 : i32}> : (tuple<i32, f32>) -> f32
    return %2 : f32
  }
}

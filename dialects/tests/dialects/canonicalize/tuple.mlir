func.func @f(%t: tuple<i32, i32>) -> (i32, tuple<i32, i32>, tuple<i32, i32>, tuple<i32>) {
  %a = "tuple.get"(%t) <{index = 0 : i32}> : (tuple<i32, i32>) -> i32
  %b = "tuple.get"(%t) <{index = 1 : i32}> : (tuple<i32, i32>) -> i32
  %same = "tuple.make"(%a, %b) : (i32, i32) -> tuple<i32, i32>
  %swapped = "tuple.make"(%b, %a) : (i32, i32) -> tuple<i32, i32>
  %prefix = "tuple.make"(%a) : (i32) -> tuple<i32>
  %first = "tuple.get"(%swapped) <{index = 0 : i32}> : (tuple<i32, i32>) -> i32
  return %first, %same, %swapped, %prefix : i32, tuple<i32, i32>, tuple<i32, i32>, tuple<i32>
}

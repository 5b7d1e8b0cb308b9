// A pair passes through a call and a branch. Split it with `--decompose-tuples`.
func.func @swap(%pair: tuple<i32, f64>) -> tuple<f64, i32> {
  %first = "tuple.get"(%pair) <{index = 0 : i32}> : (tuple<i32, f64>) -> i32
  %second = "tuple.get"(%pair) <{index = 1 : i32}> : (tuple<i32, f64>) -> f64
  %swapped = "tuple.make"(%second, %first) : (f64, i32) -> tuple<f64, i32>
  return %swapped : tuple<f64, i32>
}

func.func @main(%pair: tuple<i32, f64>, %fallback: tuple<f64, i32>, %use_pair: i1) -> tuple<f64, i32> {
  %chosen = scf.if %use_pair -> tuple<f64, i32> {
    %swapped = func.call @swap(%pair) : (tuple<i32, f64>) -> tuple<f64, i32>
    scf.yield %swapped : tuple<f64, i32>
  } else {
    scf.yield %fallback : tuple<f64, i32>
  }
  return %chosen : tuple<f64, i32>
}

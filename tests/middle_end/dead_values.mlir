// flags: --decompose-tuples --remove-dead-values --symbol-dce
func.func private @unused() {
  call @unused() : () -> ()
  return
}

func.func private @pass_on(%pair: tuple<i32, f64>, %n: index) -> tuple<i32, f64> {
  %c0 = arith.constant 0 : index
  %last = scf.for %i = %c0 to %n step %n iter_args(%carried = %pair) -> tuple<i32, f64> {
    scf.yield %carried : tuple<i32, f64>
  }
  return %last : tuple<i32, f64>
}

func.func @first(%pair: tuple<i32, f64>, %n: index) -> i32 {
  %back = call @pass_on(%pair, %n) : (tuple<i32, f64>, index) -> tuple<i32, f64>
  %first = "tuple.get"(%back) <{index = 0 : i32}> : (tuple<i32, f64>) -> i32
  return %first : i32
}

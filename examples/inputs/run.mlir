func.func @divide(%a: i64, %b: i64) -> tuple<i64, i64> {
  %quotient = arith.divsi %a, %b : i64
  %remainder = arith.remsi %a, %b : i64
  %both = "tuple.make"(%quotient, %remainder) : (i64, i64) -> tuple<i64, i64>
  return %both : tuple<i64, i64>
}

func.func @main() -> tuple<i64, i64> {
  %a = arith.constant 47 : i64
  %b = arith.constant 10 : i64
  %both = call @divide(%a, %b) : (i64, i64) -> tuple<i64, i64>
  return %both : tuple<i64, i64>
}

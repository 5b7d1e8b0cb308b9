// A constant shared by two branches kept the line of one, so a debugger jumps there.
// flags: --canonicalize --mlir-print-debuginfo --mlir-print-local-scope
// has: arith.constant 7 : i64 loc(unknown)
func.func @f(%c: i1, %x: i64) -> i64 {
  cf.cond_br %c, ^a, ^b
^a:
  %k = arith.constant 7 : i64 loc("demo":10:1)
  %y = arith.muli %x, %k : i64 loc("demo":10:1)
  return %y : i64
^b:
  %l = arith.constant 7 : i64 loc("demo":20:1)
  return %l : i64
}

// An attribute of a call was dropped.
// flags: --convert-scf-to-cf --convert-to-llvm --reconcile-unrealized-casts
// has: {no_inline}
func.func private @g(i32) -> i32
func.func @f(%k: i32) -> i32 {
  %r = call @g(%k) {no_inline} : (i32) -> i32
  return %r : i32
}

func.func private @tick(!llvm.void) -> !llvm.void
func.func @main(%u: !llvm.void, %c: i1, %n: i32) -> (!llvm.void, i32) {
  %tok = "ext.token"() : () -> !llvm.void
  %r = func.call @tick(%tok) : (!llvm.void) -> !llvm.void
  %s = scf.if %c -> (!llvm.void) {
    "ext.log"(%n) : (i32) -> ()
    scf.yield %r : !llvm.void
  } else {
    "ext.log"(%c) : (i1) -> ()
    scf.yield %u : !llvm.void
  }
  cf.br ^done(%s, %n : !llvm.void, i32)
^done(%v: !llvm.void, %m: i32):
  "ext.wait"(%v) : (!llvm.void) -> ()
  return %v, %m : !llvm.void, i32
}

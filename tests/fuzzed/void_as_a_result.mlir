func.func @main(%c: i1, %p: !llvm.void) -> !llvm.void {
  cf.cond_br %c, ^join(%p : !llvm.void), ^side
^side:
  %t = "ext.load"() : () -> !llvm.void
  "ext.jump"(%t)[^join] : (!llvm.void) -> ()
^join(%j: !llvm.void):
  return %j : !llvm.void
}

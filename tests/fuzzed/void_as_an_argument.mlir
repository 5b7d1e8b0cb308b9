func.func @f(%c: i1, %z: !llvm.void, %t: f80) {
  cf.br ^a(%z : !llvm.void)
^a(%y: !llvm.void):
  cf.cond_br %c, ^a(%y : !llvm.void), ^b(%t : f80)
^b(%k: f80):
  return
}

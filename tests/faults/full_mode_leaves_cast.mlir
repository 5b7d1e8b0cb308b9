// Full mode succeeded and left a cast.
// flags: --convert-scf-to-cf --convert-to-llvm=mode=full --reconcile-unrealized-casts
// lacks: unrealized_conversion_cast
// or refused
func.func @f(%p: !llvm.ptr, %g: () -> ()) {
  llvm.store %g, %p : () -> (), !llvm.ptr
  return
}

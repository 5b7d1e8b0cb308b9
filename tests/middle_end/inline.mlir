// flags: --inline
func.func private @use(memref<4xf32>)

func.func private @scratch() {
  %slot = memref.alloca() : memref<4xf32>
  call @use(%slot) : (memref<4xf32>) -> ()
  return
}

func.func private @kept() attributes {no_inline} {
  return
}

func.func private @recursive() {
  call @recursive() : () -> ()
  return
}

func.func @slots_leave_loops(%n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.for %i = %c0 to %n step %c1 {
    func.call @scratch() : () -> ()
  }
  scf.parallel (%i) = (%c0) to (%n) step (%c1) {
    func.call @scratch() : () -> ()
  }
  call @kept() : () -> ()
  call @recursive() : () -> ()
  return
}

llvm.func internal @overwrite(%p: !llvm.ptr {llvm.byval = i64}, %x: i64) {
  llvm.store %x, %p : i64, !llvm.ptr
  llvm.return
}

llvm.func @byval_is_copied(%p: !llvm.ptr, %x: i64) {
  llvm.call @overwrite(%p, %x) : (!llvm.ptr, i64) -> ()
  llvm.return
}

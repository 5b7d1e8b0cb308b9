module {
  func.func private @use(memref<4xf32>)
  func.func private @scratch() {
    %alloca = memref.alloca() : memref<4xf32>
    call @use(%alloca) : (memref<4xf32>) -> ()
    return
  }
  func.func private @kept() attributes {no_inline} {
    return
  }
  func.func private @recursive() {
    call @recursive() : () -> ()
    return
  }
  func.func @slots_leave_loops(%arg0: index) {
    %c1 = arith.constant 1 : index
    %c0 = arith.constant 0 : index
    %alloca = memref.alloca() : memref<4xf32>
    scf.for %arg1 = %c0 to %arg0 step %c1 {
      func.call @use(%alloca) : (memref<4xf32>) -> ()
    }
    scf.parallel (%arg1) = (%c0) to (%arg0) step (%c1) {
      func.call @scratch() : () -> ()
      scf.reduce 
    }
    call @kept() : () -> ()
    call @recursive() : () -> ()
    return
  }
  llvm.func @byval_is_copied(%arg0: !llvm.ptr, %arg1: i64) {
    %0 = llvm.mlir.constant(8 : i64) : i64
    %1 = llvm.mlir.constant(1 : i64) : i64
    %2 = llvm.alloca %1 x i64 {alignment = 8 : i64} : (i64) -> !llvm.ptr
    "llvm.intr.memcpy"(%2, %arg0, %0) <{isVolatile = false}> : (!llvm.ptr, !llvm.ptr, i64) -> ()
    llvm.store %arg1, %2 : i64, !llvm.ptr
    llvm.return
  }
}


// With a malloc of the program's own, the order of the passes mattered.
// flags: --finalize-memref-to-llvm --convert-arith-to-llvm --convert-func-to-llvm --reconcile-unrealized-casts
// lacks: memref.alloc
// returns: 12
func.func private @malloc(i64) -> !llvm.ptr
func.func @main() -> i32 {
  %n = arith.constant 4 : i64
  %v = arith.constant 12 : i32
  %p = call @malloc(%n) : (i64) -> !llvm.ptr
  llvm.store %v, %p : i32, !llvm.ptr
  %m = memref.alloc() : memref<i32>
  %x = llvm.load %p : !llvm.ptr -> i32
  memref.store %x, %m[] : memref<i32>
  %r = memref.load %m[] : memref<i32>
  return %r : i32
}

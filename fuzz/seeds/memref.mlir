memref.global "private" constant @g : memref<2xi32> = dense<[1, 2]>
func.func private @use(memref<*xi32>) -> memref<*xi32>
func.func @bare(%m: memref<4xf32>) -> memref<4xf32> attributes {llvm.bareptr} {
  return %m : memref<4xf32>
}
func.func @f(%n: index, %s: memref<?xi32, strided<[?], offset: ?>>) -> index {
  %c0 = arith.constant 0 : index
  %g = memref.get_global @g : memref<2xi32>
  %m = memref.alloc(%n) {alignment = 64 : i64} : memref<?xi32>
  %t = memref.alloca() : memref<2x3xi32>
  %v = memref.load %g[%c0] : memref<2xi32>
  memref.store %v, %t[%c0, %n] : memref<2x3xi32>
  memref.copy %s, %m : memref<?xi32, strided<[?], offset: ?>> to memref<?xi32>
  %a = memref.assume_alignment %m, 16 : memref<?xi32>
  %u = memref.cast %a : memref<?xi32> to memref<*xi32>
  %w = func.call @use(%u) : (memref<*xi32>) -> memref<*xi32>
  %r = memref.rank %w : memref<*xi32>
  %d = memref.dim %m, %r : memref<?xi32>
  memref.dealloc %m : memref<?xi32>
  return %d : index
}

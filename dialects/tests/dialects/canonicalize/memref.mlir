func.func @shapes(%n: index) -> (index, index, index, f32, memref<?xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %m = memref.alloc(%c4, %n) {alignment = 16} : memref<?x?xf32>
  %0 = memref.dim %m, %c0 : memref<?x?xf32>
  %1 = memref.dim %m, %c1 : memref<?x?xf32>
  %unranked = memref.cast %m : memref<?x?xf32> to memref<*xf32>
  %2 = memref.rank %unranked : memref<*xf32>
  %3 = memref.load %m[%c0, %c0] : memref<?x?xf32>
  %4 = memref.alloca(%c4) : memref<?xf32>
  return %0, %1, %2, %3, %4 : index, index, index, f32, memref<?xf32>
}

// A buffer that is itself stored has escaped.
func.func @unread(%x: f32, %m: memref<f32>, %holder: memref<memref<f32>>) {
  %heap = memref.alloc() : memref<f32>
  memref.store %x, %heap[] : memref<f32>
  memref.dealloc %heap : memref<f32>
  %stack = memref.alloca() : memref<f32>
  memref.store %x, %stack[] : memref<f32>
  %escapes = memref.alloc() : memref<f32>
  memref.store %escapes, %holder[] : memref<memref<f32>>
  memref.copy %m, %m : memref<f32> to memref<f32>
  return
}

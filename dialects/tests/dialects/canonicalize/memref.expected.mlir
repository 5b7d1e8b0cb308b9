module {
  func.func @shapes(%arg0: index) -> (index, index, index, f32, memref<?xf32>) {
    %c2 = arith.constant 2 : index
    %c0 = arith.constant 0 : index
    %c4 = arith.constant 4 : index
    %alloc = memref.alloc(%arg0) {alignment = 16 : i64} : memref<4x?xf32>
    %0 = memref.load %alloc[%c0, %c0] : memref<4x?xf32>
    %alloca = memref.alloca() : memref<4xf32>
    %cast = memref.cast %alloca : memref<4xf32> to memref<?xf32>
    return %c4, %arg0, %c2, %0, %cast : index, index, index, f32, memref<?xf32>
  }
  func.func @unread(%arg0: f32, %arg1: memref<f32>, %arg2: memref<memref<f32>>) {
    %alloc = memref.alloc() : memref<f32>
    memref.store %alloc, %arg2[] : memref<memref<f32>>
    return
  }
}

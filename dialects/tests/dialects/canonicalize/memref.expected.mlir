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
  func.func @static_views(%arg0: memref<8x8xf32>, %arg1: memref<64xi8>, %arg2: index) -> (f32, f32, f32, f32, index) {
    %c8 = arith.constant 8 : index
    %subview = memref.subview %arg0[2, 0] [1, 2] [1, 1] : memref<8x8xf32> to memref<2xf32, strided<[1], offset: 16>>
    %0 = memref.load %subview[%arg2] : memref<2xf32, strided<[1], offset: 16>>
    %reinterpret_cast = memref.reinterpret_cast %arg0 to offset: [0], sizes: [2], strides: [1] : memref<8x8xf32> to memref<2xf32, strided<[1]>>
    %1 = memref.load %reinterpret_cast[%arg2] : memref<2xf32, strided<[1]>>
    %collapse_shape = memref.collapse_shape %arg0 [[0, 1]] : memref<8x8xf32> into memref<64xf32>
    %2 = memref.load %collapse_shape[%arg2] : memref<64xf32>
    %view = memref.view %arg1[%arg2][] : memref<64xi8> to memref<2xf32>
    %3 = memref.load %view[%arg2] : memref<2xf32>
    return %0, %1, %2, %3, %c8 : f32, f32, f32, f32, index
  }
  func.func @chains_of_views(%arg0: memref<8xf32>) -> (memref<2x2x2xf32>, memref<8xf32>, memref<8xf32>) {
    %expand_shape = memref.expand_shape %arg0 [[0, 1, 2]] output_shape [2, 2, 2] : memref<8xf32> into memref<2x2x2xf32>
    return %expand_shape, %arg0, %arg0 : memref<2x2x2xf32>, memref<8xf32>, memref<8xf32>
  }
  func.func @scope_without_allocations(%arg0: memref<f32>) -> f32 {
    %0 = memref.load %arg0[] : memref<f32>
    return %0 : f32
  }
}

module {
  memref.global "private" constant @table : memref<2xf32> = dense<[1.000000e+00, 2.000000e+00]> {alignment = 64 : i64}
  memref.global @scratch : memref<4x4xi8, 1> = uninitialized
  memref.global "public" @elsewhere : memref<i32>
  func.func @buffers(%arg0: index, %arg1: f32) {
    %alloc = memref.alloc(%arg0) {alignment = 8 : i64} : memref<?xf32>
    %alloc_0 = memref.alloc()[%arg0] : memref<4xf32, strided<[1], offset: ?>>
    %alloca = memref.alloca() : memref<f32>
    memref.store %arg1, %alloca[] : memref<f32>
    %0 = memref.load %alloc[%arg0] {alignment = 4 : i64, nontemporal = true} : memref<?xf32>
    %1 = memref.get_global @table : memref<2xf32> {note}
    memref.copy %1, %alloc : memref<2xf32> to memref<?xf32>
    %cast = memref.cast %alloc : memref<?xf32> to memref<*xf32>
    %cast_1 = memref.cast %1 : memref<2xf32> to memref<?xf32, strided<[?], offset: ?>>
    %dim = memref.dim {note} %cast, %arg0 : memref<*xf32>
    %2 = memref.rank %cast : memref<*xf32>
    %assume_align = memref.assume_alignment %alloc, 16 : memref<?xf32>
    memref.dealloc %alloc : memref<?xf32>
    return
  }
  func.func @views(%arg0: memref<4x?xf32>, %arg1: index, %arg2: memref<64xi8>, %arg3: memref<2xi32>) {
    %subview = memref.subview %arg0[1, %arg1] [1, %arg1] [1, 2] : memref<4x?xf32> to memref<?xf32, strided<[2], offset: ?>>
    %reinterpret_cast = memref.reinterpret_cast %arg0 to offset: [%arg1], sizes: [2], strides: [3] : memref<4x?xf32> to memref<2xf32, strided<[3], offset: ?>>
    %expand_shape = memref.expand_shape %arg0 [[0, 1], [2]] output_shape [2, 2, %arg1] : memref<4x?xf32> into memref<2x2x?xf32>
    %collapse_shape = memref.collapse_shape %arg0 [[0, 1]] : memref<4x?xf32> into memref<?xf32>
    %reshape = memref.reshape %arg0(%arg3) : (memref<4x?xf32>, memref<2xi32>) -> memref<?x?xf32>
    %transpose = memref.transpose %arg0 (d0, d1) -> (d1, d0) : memref<4x?xf32> to memref<?x4xf32, strided<[1, ?]>>
    %view = memref.view %arg2[%arg1][%arg1] : memref<64xi8> to memref<?x2xf32>
    %memspacecast = memref.memory_space_cast %arg0 : memref<4x?xf32> to memref<4x?xf32, 1>
    %base_buffer, %offset, %sizes:2, %strides:2 = memref.extract_strided_metadata %arg0 : memref<4x?xf32> -> memref<f32>, index, index, index, index, index
    %intptr = memref.extract_aligned_pointer_as_index %arg0 : memref<4x?xf32> -> index
    %0:2 = memref.distinct_objects %arg0, %arg2 : memref<4x?xf32>, memref<64xi8>
    return
  }
  func.func @effects(%arg0: memref<?xf32>, %arg1: index, %arg2: f32, %arg3: memref<1xi32>) {
    %0 = memref.realloc %arg0(%arg1) {alignment = 16 : i64} : memref<?xf32> to memref<?xf32>
    %1 = memref.alloca_scope  -> (f32) {
      memref.alloca_scope.return %arg2 : f32
    }
    %2 = memref.atomic_rmw maximumf %arg2, %0[%arg1] : (f32, memref<?xf32>) -> f32
    %3 = memref.generic_atomic_rmw %0[%arg1] : memref<?xf32> {
    ^bb0(%arg4: f32):
      memref.atomic_yield %arg4 : f32
    }
    memref.prefetch %0[%arg1], read, locality<3>, instr : memref<?xf32>
    memref.dma_start %0[%arg1], %0[%arg1], %arg1, %arg3[%arg1], %arg1, %arg1 : memref<?xf32>, memref<?xf32>, memref<1xi32>
    memref.dma_wait %arg3[%arg1], %arg1 : memref<1xi32>
    return
  }
}

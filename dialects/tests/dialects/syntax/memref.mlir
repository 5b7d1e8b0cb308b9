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
}

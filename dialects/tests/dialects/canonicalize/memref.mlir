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

func.func @static_views(%m: memref<8x8xf32>, %bytes: memref<64xi8>, %i: index) -> (f32, f32, f32, f32, index) {
  %two = arith.constant 2 : index
  %vague = memref.cast %m : memref<8x8xf32> to memref<?x?xf32>
  %part = memref.subview %vague[%two, 0] [1, %two] [1, 1] : memref<?x?xf32> to memref<?xf32, strided<[1], offset: ?>>
  %a = memref.load %part[%i] : memref<?xf32, strided<[1], offset: ?>>
  %other = memref.reinterpret_cast %m to offset: [0], sizes: [%two], strides: [1] : memref<8x8xf32> to memref<?xf32>
  %b = memref.load %other[%i] : memref<?xf32>
  %flat = memref.collapse_shape %vague [[0, 1]] : memref<?x?xf32> into memref<?xf32>
  %c = memref.load %flat[%i] : memref<?xf32>
  %floats = memref.view %bytes[%i][%two] : memref<64xi8> to memref<?xf32>
  %d = memref.load %floats[%i] : memref<?xf32>
  %all:6 = memref.extract_strided_metadata %m : memref<8x8xf32> -> memref<f32>, index, index, index, index, index
  return %a, %b, %c, %d, %all#4 : f32, f32, f32, f32, index
}

func.func @chains_of_views(%m: memref<8xf32>) -> (memref<2x2x2xf32>, memref<8xf32>, memref<8xf32>) {
  %two = memref.expand_shape %m [[0, 1]] output_shape [2, 4] : memref<8xf32> into memref<2x4xf32>
  %three = memref.expand_shape %two [[0], [1, 2]] output_shape [2, 2, 2] : memref<2x4xf32> into memref<2x2x2xf32>
  %fewer = memref.collapse_shape %three [[0, 1], [2]] : memref<2x2x2xf32> into memref<4x2xf32>
  %one = memref.collapse_shape %fewer [[0, 1]] : memref<4x2xf32> into memref<8xf32>
  %whole = memref.subview %m[0] [8] [1] : memref<8xf32> to memref<8xf32>
  return %three, %one, %whole : memref<2x2x2xf32>, memref<8xf32>, memref<8xf32>
}

func.func @scope_without_allocations(%m: memref<f32>) -> f32 {
  %x = memref.alloca_scope -> (f32) {
    %y = memref.load %m[] : memref<f32>
    memref.alloca_scope.return %y : f32
  }
  return %x : f32
}

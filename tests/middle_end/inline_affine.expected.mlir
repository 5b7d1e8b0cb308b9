module {
  func.func private @clear(%arg0: memref<?xf32>, %arg1: index, %arg2: f32) {
    affine.for %arg3 = 0 to %arg1 {
      affine.store %arg2, %arg0[%arg3] : memref<?xf32>
    }
    return
  }
  func.func @a_counter_is_no_symbol(%arg0: memref<?xf32>, %arg1: index, %arg2: f32) {
    %c0 = arith.constant 0 : index
    affine.for %arg3 = 0 to %arg1 {
      affine.store %arg2, %arg0[%arg3] : memref<?xf32>
    }
    scf.for %arg3 = %c0 to %arg1 step %arg1 {
      func.call @clear(%arg0, %arg3, %arg2) : (memref<?xf32>, index, f32) -> ()
    }
    return
  }
}


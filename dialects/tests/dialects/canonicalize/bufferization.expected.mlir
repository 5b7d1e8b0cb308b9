module {
  func.func @round_trips(%arg0: tensor<?xf32>, %arg1: memref<?xf32>, %arg2: index) -> (tensor<?xf32>, memref<?xf32>, index) {
    %dim = memref.dim %arg1, %arg2 : memref<?xf32>
    return %arg0, %arg1, %dim : tensor<?xf32>, memref<?xf32>, index
  }
  func.func @written_between(%arg0: tensor<f32>, %arg1: f32) -> tensor<f32> {
    %0 = bufferization.to_buffer %arg0 : tensor<f32> to memref<f32>
    memref.store %arg1, %0[] : memref<f32>
    %1 = bufferization.to_tensor %0 : memref<f32> to tensor<f32>
    return %1 : tensor<f32>
  }
  func.func @allocations(%arg0: memref<f32>, %arg1: memref<f32>, %arg2: i1) -> (tensor<?xf32>, i1) {
    %false = arith.constant false
    %0 = bufferization.alloc_tensor() : tensor<4xf32>
    %cast = tensor.cast %0 : tensor<4xf32> to tensor<?xf32>
    bufferization.dealloc (%arg1 : memref<f32>) if (%arg2)
    return %cast, %false : tensor<?xf32>, i1
  }
}

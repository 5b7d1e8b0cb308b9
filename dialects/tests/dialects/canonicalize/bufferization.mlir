func.func @round_trips(%t: tensor<?xf32>, %m: memref<?xf32>, %i: index) -> (tensor<?xf32>, memref<?xf32>, index) {
  %buffer = bufferization.to_buffer %t : tensor<?xf32> to memref<?xf32>
  %same_tensor = bufferization.to_tensor %buffer : memref<?xf32> to tensor<?xf32>
  %tensor = bufferization.to_tensor %m : memref<?xf32> to tensor<?xf32>
  %same_buffer = bufferization.to_buffer %tensor : tensor<?xf32> to memref<?xf32>
  %size = tensor.dim %tensor, %i : tensor<?xf32>
  return %same_tensor, %same_buffer, %size : tensor<?xf32>, memref<?xf32>, index
}

func.func @written_between(%t: tensor<f32>, %x: f32) -> tensor<f32> {
  %buffer = bufferization.to_buffer %t : tensor<f32> to memref<f32>
  memref.store %x, %buffer[] : memref<f32>
  %changed = bufferization.to_tensor %buffer : memref<f32> to tensor<f32>
  return %changed : tensor<f32>
}

func.func @allocations(%m: memref<f32>, %n: memref<f32>, %c: i1) -> (tensor<?xf32>, i1) {
  %c4 = arith.constant 4 : index
  %false = arith.constant false
  %four = bufferization.alloc_tensor(%c4) : tensor<?xf32>
  %kept = bufferization.dealloc (%m : memref<f32>) if (%false) retain (%n : memref<f32>)
  bufferization.dealloc (%m, %n : memref<f32>, memref<f32>) if (%false, %c)
  return %four, %kept : tensor<?xf32>, i1
}

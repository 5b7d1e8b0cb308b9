module {
  func.func @buffers(%arg0: index, %arg1: i1, %arg2: tensor<4xf32>, %arg3: memref<4xf32>) {
    %0 = bufferization.alloc_tensor(%arg0) size_hint=%arg0 {memory_space = 1 : i64} : tensor<?xf32>
    %1 = bufferization.alloc_tensor() copy(%arg2) : tensor<4xf32>
    bufferization.dealloc_tensor %1 : tensor<4xf32>
    %2 = bufferization.clone %arg3 : memref<4xf32> to memref<?xf32>
    %3 = bufferization.dealloc (%2 : memref<?xf32>) if (%arg1) retain (%arg3 : memref<4xf32>)
    %4 = bufferization.dealloc retain (%arg3 : memref<4xf32>)
    %5 = bufferization.materialize_in_destination %arg2 in %1 : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
    bufferization.materialize_in_destination %arg2 in restrict writable %arg3 : (tensor<4xf32>, memref<4xf32>) -> ()
    %6 = bufferization.to_buffer %arg2 read_only : tensor<4xf32> to memref<4xf32, strided<[?], offset: ?>>
    %7 = bufferization.to_tensor %arg3 restrict writable : memref<4xf32> to tensor<4xf32>
    return
  }
}

func.func @casts(%t: tensor<4xf32>, %m: memref<4xf32>, %five: memref<5xf32>, %x: f32) -> tensor<?xf32> {
  %vague = tensor.cast %t : tensor<4xf32> to tensor<?xf32>
  %filled = linalg.fill ins(%x : f32) outs(%vague : tensor<?xf32>) -> tensor<?xf32>
  %view = memref.cast %m : memref<4xf32> to memref<?xf32>
  linalg.reciprocal ins(%view : memref<?xf32>) outs(%view : memref<?xf32>)
  // Without the cast, the sizes would clash.
  linalg.copy ins(%view : memref<?xf32>) outs(%five : memref<5xf32>)
  return %filled : tensor<?xf32>
}

func.func @nothing_to_do(%m: memref<4xf32>, %none: memref<0xf32>, %t: tensor<2x3xf32>, %u: tensor<3x2xf32>, %x: f32) -> tensor<2x3xf32> {
  linalg.copy ins(%m : memref<4xf32>) outs(%m : memref<4xf32>)
  linalg.fill ins(%x : f32) outs(%none : memref<0xf32>)
  %empty = tensor.empty() : tensor<2x3xf32>
  %once = linalg.transpose ins(%t : tensor<2x3xf32>) outs(%u : tensor<3x2xf32>) permutation = [1, 0]
  %twice = linalg.transpose ins(%once : tensor<3x2xf32>) outs(%empty : tensor<2x3xf32>) permutation = [1, 0]
  %unused = linalg.exp ins(%t : tensor<2x3xf32>) outs(%empty : tensor<2x3xf32>) -> tensor<2x3xf32>
  return %twice : tensor<2x3xf32>
}

func.func @elements(%t: tensor<1xindex>, %i: index) -> (index, tensor<1xindex>) {
  %filled = linalg.fill ins(%i : index) outs(%t : tensor<1xindex>) -> tensor<1xindex>
  %element = tensor.extract %filled[%i] : tensor<1xindex>
  %counted = linalg.map outs(%t : tensor<1xindex>) (%old: index) {
    %zero = linalg.index 0 : index
    linalg.yield %zero : index
  }
  return %element, %counted : index, tensor<1xindex>
}

func.func @packing(%t: tensor<3xf32>, %tiles: tensor<2x2xf32>, %x: f32) -> (tensor<3xf32>, tensor<2x2xf32>) {
  %packed = linalg.pack %t padding_value(%x : f32) inner_dims_pos = [0] inner_tiles = [2] into %tiles : tensor<3xf32> -> tensor<2x2xf32>
  %same = linalg.unpack %packed inner_dims_pos = [0] inner_tiles = [2] into %t : tensor<2x2xf32> -> tensor<3xf32>
  // The last element is lost, and becomes the padding.
  %flat = linalg.unpack %tiles inner_dims_pos = [0] inner_tiles = [2] into %t : tensor<2x2xf32> -> tensor<3xf32>
  %padded = linalg.pack %flat padding_value(%x : f32) inner_dims_pos = [0] inner_tiles = [2] into %tiles : tensor<3xf32> -> tensor<2x2xf32>
  return %same, %padded : tensor<3xf32>, tensor<2x2xf32>
}

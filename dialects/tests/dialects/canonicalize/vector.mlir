func.func @splats(%x: f32, %row: vector<4xf32>) -> (vector<3x4xf32>, vector<1x4xf32>, vector<8xf32>, vector<4x2xf32>, vector<2xf32>) {
  %cube = vector.broadcast %row : vector<4xf32> to vector<2x3x4xf32>
  %0 = vector.extract %cube[1] : vector<3x4xf32> from vector<2x3x4xf32>
  %all = vector.broadcast %x : f32 to vector<2x4xf32>
  %1 = vector.extract_strided_slice %all {offsets = [1], sizes = [1], strides = [1]} : vector<2x4xf32> to vector<1x4xf32>
  %2 = vector.shape_cast %all : vector<2x4xf32> to vector<8xf32>
  %3 = vector.transpose %all, [1, 0] : vector<2x4xf32> to vector<4x2xf32>
  %4 = vector.from_elements %x, %x : vector<2xf32>
  return %0, %1, %2, %3, %4 : vector<3x4xf32>, vector<1x4xf32>, vector<8xf32>, vector<4x2xf32>, vector<2xf32>
}

func.func @elements(%x: f32, %y: f32, %pair: vector<2xf32>) -> (vector<2xf32>, f32, i8) {
  %0 = vector.insert %x, %pair[1] : f32 into vector<2xf32>
  %1 = vector.insert %y, %0[0] : f32 into vector<2xf32>
  %swapped = vector.shuffle %1, %pair [1, 0] : vector<2xf32>, vector<2xf32>
  %2 = vector.extract %swapped[0] : f32 from vector<2xf32>
  %table = arith.constant dense<[[1, 2], [3, 4]]> : vector<2x2xi8>
  %turned = vector.transpose %table, [1, 0] : vector<2x2xi8> to vector<2x2xi8>
  %3 = vector.extract %turned[0, 1] : i8 from vector<2x2xi8>
  return %1, %2, %3 : vector<2xf32>, f32, i8
}

func.func @masks(%m: memref<8xf32>, %i: index, %v: vector<4xf32>, %at: vector<4xi32>) -> (vector<4xi1>, f32, vector<4xf32>, vector<4xf32>, vector<4xf32>) {
  %c2 = arith.constant 2 : index
  %half = vector.create_mask %c2 : vector<4xi1>
  %all = vector.constant_mask [4] : vector<4xi1>
  %none = vector.constant_mask [0] : vector<4xi1>
  %0 = vector.mask %all { vector.reduction <add>, %v : vector<4xf32> into f32 } : vector<4xi1> -> f32
  %1 = vector.maskedload %m[%i], %all, %v : memref<8xf32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
  %2 = vector.expandload %m[%i], %none, %v : memref<8xf32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
  %3 = vector.gather %m[%i] [%at], %none, %v : memref<8xf32>, vector<4xi32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
  vector.maskedstore %m[%i], %none, %v : memref<8xf32>, vector<4xi1>, vector<4xf32>
  vector.compressstore %m[%i], %all, %v : memref<8xf32>, vector<4xi1>, vector<4xf32>
  vector.scatter %m[%i] [%at], %none, %v : memref<8xf32>, vector<4xi32>, vector<4xi1>, vector<4xf32>
  return %half, %0, %1, %2, %3 : vector<4xi1>, f32, vector<4xf32>, vector<4xf32>, vector<4xf32>
}

func.func @transfers(%m: memref<8xf32>, %t: tensor<8xf32>, %i: index, %pad: f32) -> (vector<4xf32>, vector<4xf32>, vector<4xf32>) {
  %c4 = arith.constant 4 : index
  %c5 = arith.constant 5 : index
  %inside = vector.transfer_read %m[%c4], %pad : memref<8xf32>, vector<4xf32>
  %outside = vector.transfer_read %m[%c5], %pad : memref<8xf32>, vector<4xf32>
  %written = vector.transfer_write %outside, %t[%i] {in_bounds = [true]} : vector<4xf32>, tensor<8xf32>
  %again = vector.transfer_read %written[%i], %pad {in_bounds = [true]} : tensor<8xf32>, vector<4xf32>
  return %inside, %outside, %again : vector<4xf32>, vector<4xf32>, vector<4xf32>
}

module {
  func.func @splats(%arg0: f32, %arg1: vector<4xf32>) -> (vector<3x4xf32>, vector<1x4xf32>, vector<8xf32>, vector<4x2xf32>, vector<2xf32>) {
    %0 = vector.broadcast %arg1 : vector<4xf32> to vector<3x4xf32>
    %1 = vector.broadcast %arg0 : f32 to vector<1x4xf32>
    %2 = vector.broadcast %arg0 : f32 to vector<8xf32>
    %3 = vector.broadcast %arg0 : f32 to vector<4x2xf32>
    %4 = vector.broadcast %arg0 : f32 to vector<2xf32>
    return %0, %1, %2, %3, %4 : vector<3x4xf32>, vector<1x4xf32>, vector<8xf32>, vector<4x2xf32>, vector<2xf32>
  }
  func.func @elements(%arg0: f32, %arg1: f32, %arg2: vector<2xf32>) -> (vector<2xf32>, f32, i8) {
    %c3_i8 = arith.constant 3 : i8
    %0 = vector.from_elements %arg1, %arg0 : vector<2xf32>
    return %0, %arg0, %c3_i8 : vector<2xf32>, f32, i8
  }
  func.func @masks(%arg0: memref<8xf32>, %arg1: index, %arg2: vector<4xf32>, %arg3: vector<4xi32>) -> (vector<4xi1>, f32, vector<4xf32>, vector<4xf32>, vector<4xf32>) {
    %0 = vector.constant_mask [2] : vector<4xi1>
    %1 = vector.reduction <add>, %arg2 : vector<4xf32> into f32
    %2 = vector.load %arg0[%arg1] : memref<8xf32>, vector<4xf32>
    vector.store %arg2, %arg0[%arg1] : memref<8xf32>, vector<4xf32>
    return %0, %1, %2, %arg2, %arg2 : vector<4xi1>, f32, vector<4xf32>, vector<4xf32>, vector<4xf32>
  }
  func.func @transfers(%arg0: memref<8xf32>, %arg1: tensor<8xf32>, %arg2: index, %arg3: f32) -> (vector<4xf32>, vector<4xf32>, vector<4xf32>) {
    %c4 = arith.constant 4 : index
    %c5 = arith.constant 5 : index
    %0 = vector.transfer_read %arg0[%c4], %arg3 {in_bounds = [true]} : memref<8xf32>, vector<4xf32>
    %1 = vector.transfer_read %arg0[%c5], %arg3 : memref<8xf32>, vector<4xf32>
    return %0, %1, %1 : vector<4xf32>, vector<4xf32>, vector<4xf32>
  }
}

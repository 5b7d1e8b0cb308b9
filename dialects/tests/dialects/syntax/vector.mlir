#map = affine_map<(d0, d1) -> (d0, d1)>
#map1 = affine_map<(d0, d1) -> (d1)>
#map2 = affine_map<(d0, d1) -> (d0)>
#map3 = affine_map<(d0, d1) -> (d1, 0, d0)>
module {
  func.func @moves(%arg0: f32, %arg1: index, %arg2: vector<f32>, %arg3: vector<4xf32>, %arg4: vector<2x4xf32>, %arg5: vector<[8]xf32>) {
    %0 = vector.broadcast %arg0 : f32 to vector<2x[4]xf32>
    %1 = vector.broadcast %arg3 : vector<4xf32> to vector<3x4xf32>
    %2 = vector.extract %arg2[] : f32 from vector<f32>
    %3 = vector.extract %arg4[%arg1, 3] : f32 from vector<2x4xf32>
    %4 = vector.insert %arg3, %arg4 [1] : vector<4xf32> into vector<2x4xf32>
    %5 = vector.insert %arg0, %arg4 [0, %arg1] : f32 into vector<2x4xf32>
    %6 = vector.extract_strided_slice %arg4 {offsets = [0, 1], sizes = [2, 3], strides = [1, 1]} : vector<2x4xf32> to vector<2x3xf32>
    %7 = vector.insert_strided_slice %arg3, %arg4 {offsets = [1, 0], strides = [1]} : vector<4xf32> into vector<2x4xf32>
    %8 = vector.scalable.extract %arg5[4] : vector<4xf32> from vector<[8]xf32>
    %9 = vector.scalable.insert %arg3, %arg5[0] : vector<4xf32> into vector<[8]xf32>
    %10 = vector.from_elements %arg0, %arg0 : vector<2x1xf32>
    %11:4 = vector.to_elements %arg3 : vector<4xf32>
    %12 = vector.shape_cast %arg4 : vector<2x4xf32> to vector<8xf32>
    %13 = vector.bitcast %arg4 : vector<2x4xf32> to vector<2x8xi16>
    %14 = vector.transpose %arg4, [1, 0] : vector<2x4xf32> to vector<4x2xf32>
    %15 = vector.shuffle %arg3, %arg3 [7, -1, 0] : vector<4xf32>, vector<4xf32>
    %16 = vector.interleave %arg2, %arg2 : vector<f32> -> vector<2xf32>
    %res1, %res2 = vector.deinterleave %arg5 : vector<[8]xf32> -> vector<[4]xf32>
    return
  }
  func.func @arithmetic(%arg0: f32, %arg1: vector<2xf32>, %arg2: vector<4xf32>, %arg3: vector<2x4xf32>, %arg4: vector<2x4xi1>) {
    %0 = vector.fma %arg3, %arg3, %arg3 : vector<2x4xf32>
    %1 = vector.reduction <minnumf>, %arg2 : vector<4xf32> into f32
    %2 = vector.reduction <add>, %arg2, %arg0 fastmath<reassoc> : vector<4xf32> into f32
    %3 = vector.multi_reduction <mul>, %arg3, %arg1 [1] : vector<2x4xf32> to vector<2xf32>
    %dest, %accumulated_value = vector.scan <add>, %arg3, %arg2 {inclusive = false, reduction_dim = 0 : i64} : vector<2x4xf32>, vector<4xf32>
    %4 = vector.contract {indexing_maps = [#map, #map1, #map2], iterator_types = ["parallel", "reduction"], kind = #vector.kind<add>} %arg3, %arg2, %arg1 : vector<2x4xf32>, vector<4xf32> into vector<2xf32>
    %5 = vector.outerproduct %arg1, %arg2 : vector<2xf32>, vector<4xf32>
    %6 = vector.outerproduct %arg2, %arg0, %arg2 {kind = #vector.kind<maximumf>} : vector<4xf32>, f32
    %7 = vector.mask %arg4 { vector.multi_reduction <add>, %arg3, %arg0 [0, 1] : vector<2x4xf32> to f32 } : vector<2x4xi1> -> f32
    %8 = vector.mask %arg4, %arg3 { vector.yield %arg3 : vector<2x4xf32> } : vector<2x4xi1> -> vector<2x4xf32>
    return
  }
  func.func @memory(%arg0: f32, %arg1: index, %arg2: memref<?x8xf32>, %arg3: tensor<8xf32>, %arg4: vector<4xf32>, %arg5: vector<4xi1>, %arg6: vector<4xi32>, %arg7: memref<2x4xf32>, %arg8: vector<4x2xi1>) {
    %0 = vector.load %arg2[%arg1, %arg1] {alignment = 16 : i64} : memref<?x8xf32>, vector<2x4xf32>
    vector.store %arg4, %arg2[%arg1, %arg1] {nontemporal = true} : memref<?x8xf32>, vector<4xf32>
    %1 = vector.maskedload %arg2[%arg1, %arg1], %arg5, %arg4 : memref<?x8xf32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
    vector.maskedstore %arg2[%arg1, %arg1], %arg5, %arg4 : memref<?x8xf32>, vector<4xi1>, vector<4xf32>
    %2 = vector.expandload %arg2[%arg1, %arg1], %arg5, %arg4 : memref<?x8xf32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
    vector.compressstore %arg2[%arg1, %arg1], %arg5, %arg4 : memref<?x8xf32>, vector<4xi1>, vector<4xf32>
    %3 = vector.gather %arg2[%arg1, %arg1] [%arg6], %arg5, %arg4 : memref<?x8xf32>, vector<4xi32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
    %4 = vector.scatter %arg3[%arg1] [%arg6], %arg5, %arg4 : tensor<8xf32>, vector<4xi32>, vector<4xi1>, vector<4xf32> -> tensor<8xf32>
    %5 = vector.transfer_read %arg3[%arg1], %arg0 : tensor<8xf32>, vector<4xf32>
    %6 = vector.transfer_read %arg2[%arg1, %arg1], %arg0, %arg8 {in_bounds = [true, false, true], permutation_map = #map3} : memref<?x8xf32>, vector<2x3x4xf32>
    %7 = vector.transfer_write %arg4, %arg3[%arg1], %arg5 {in_bounds = [true]} : vector<4xf32>, tensor<8xf32>
    vector.mask %arg5 { vector.transfer_write %arg4, %arg2[%arg1, %arg1] : vector<4xf32>, memref<?x8xf32> } : vector<4xi1>
    %8 = vector.type_cast %arg7 : memref<2x4xf32> to memref<vector<2x4xf32>>
    return
  }
  func.func @others(%arg0: index) {
    %0 = vector.constant_mask [1, 4] : vector<2x[4]xi1>
    %1 = vector.create_mask %arg0, %arg0 : vector<2x4xi1>
    %2 = vector.step : vector<4xindex>
    %vscale = vector.vscale
    vector.print %2 : vector<4xindex>
    vector.print %arg0 : index punctuation <comma>
    vector.print str "done\0A"
    vector.print
    return
  }
}

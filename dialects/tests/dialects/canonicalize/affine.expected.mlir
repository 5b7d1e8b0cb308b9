#map = affine_map<()[s0, s1] -> (s0, 7, s1 * 8 + 3)>
#map1 = affine_map<()[s0] -> (s0 + 1)>
#map2 = affine_map<()[s0] -> (4, s0)>
#set = affine_set<()[s0] : (s0 mod 2 == 0)>
module {
  func.func @functions(%arg0: index, %arg1: index) -> (index, index, index, index, index, index) {
    %c1 = arith.constant 1 : index
    %0 = affine.min #map()[%arg1, %arg0]
    %1 = affine.apply #map1()[%arg1]
    %2:2 = affine.delinearize_index %arg0 into (3) : index, index
    %3 = affine.linearize_index [%2#1, %arg1] by (3) : index
    return %arg0, %0, %1, %c1, %arg0, %3 : index, index, index, index, index, index
  }
  func.func @loops(%arg0: memref<?xindex>, %arg1: index) -> (index, index) {
    affine.for %arg2 = 0 to min #map2()[%arg1] {
      affine.store %arg1, %arg0[%arg2] : memref<?xindex>
    }
    affine.parallel (%arg2) = (0) to (8) {
      affine.store %arg2, %arg0[%arg2] : memref<?xindex>
    }
    return %arg1, %arg1 : index, index
  }
  func.func @conditions(%arg0: memref<?xindex>, %arg1: index) -> index {
    affine.if #set()[%arg1] {
      affine.store %arg1, %arg0[1] : memref<?xindex>
    }
    return %arg1 : index
  }
  func.func @accesses(%arg0: memref<64xf32>, %arg1: memref<1xi32>, %arg2: index) {
    affine.for %arg3 = 0 to 4 {
      %0 = affine.load %arg0[%arg3 * 4 + symbol(%arg2) + 1] : memref<64xf32>
      affine.store %0, %arg0[%arg3 * 4] : memref<64xf32>
      %1 = affine.vector_load %arg0[%arg3 * 4 + symbol(%arg2)] : memref<64xf32>, vector<4xf32>
      affine.vector_store %1, %arg0[0] : memref<64xf32>, vector<4xf32>
      affine.prefetch %arg0[%arg3 * 4 + symbol(%arg2)], read, locality<1>, data : memref<64xf32>
      affine.dma_start %arg0[%arg3 * 4 + symbol(%arg2)], %arg0[0], %arg1[0], %arg2 : memref<64xf32>, memref<64xf32>, memref<1xi32>
      affine.dma_wait %arg1[0], %arg2 : memref<1xi32>
    }
    return
  }
}

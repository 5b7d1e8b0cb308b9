#map = affine_map<(d0) -> (d0)>
#map1 = affine_map<(d0)[s0] -> (d0, s0 - 4)>
#map2 = affine_map<()[s0] -> (s0, 7)>
#map3 = affine_map<(d0)[s0] -> (d0 * 4 + s0)>
#map4 = affine_map<() -> (3)>
#map5 = affine_map<(d0) -> (d0, 4)>
#map6 = affine_map<()[s0] -> (s0, 0)>
#set = affine_set<()[s0] : (s0 - 2 >= 0)>
#set1 = affine_set<(d0) : (d0 == 0)>
module {
  func.func @loops(%arg0: index, %arg1: f32, %arg2: memref<?x8xf32>) {
    affine.for %arg3 = 0 to 10 {
      affine.for %arg4 = #map(%arg3) to %arg0 step 2 {
        affine.for %arg5 = max #map1(%arg4)[%arg0] to min #map2()[%arg0] {
        } {note}
      }
    }
    %0:2 = affine.for %arg3 = -3 to 5 iter_args(%arg4 = %arg1, %arg5 = %arg0) -> (f32, index) {
      affine.yield %arg4, %arg5 : f32, index
    }
    affine.if #set()[%arg0] {
    }
    affine.if #set1(%arg0) {
    } else {
    } {note}
    %1 = affine.if #set1(%arg0) -> f32 {
      affine.yield %arg1 : f32
    } else {
      affine.yield %arg1 : f32
    }
    affine.parallel (%arg3, %arg4) = (0, max(%arg0, 2)) to (min(symbol(%arg0), 8, symbol(%arg0) + 1), %arg0 * 2) step (1, 4) {
    } {note}
    %2 = affine.parallel (%arg3) = (0) to (10) reduce ("addf") -> (f32) {
      affine.yield %arg1 : f32
    }
    %3:2 = affine.parallel () = () to () reduce ("maximumf", "mulf") -> (f32, f32) {
      affine.yield %arg1, %arg1 : f32, f32
    }
    return
  }
  func.func @indices(%arg0: index, %arg1: index) {
    %0 = affine.apply #map3(%arg0)[%arg1] {note}
    %1 = affine.apply #map4()
    %2 = affine.min #map5(%arg0) {note}
    %3 = affine.max #map6()[%arg1]
    %4:3 = affine.delinearize_index %arg0 into (2, %arg1, 4) : index, index, index
    %5:2 = affine.delinearize_index %arg0 into (4) : index, index
    %6 = affine.linearize_index [%arg0, %arg1] by (%arg1, 4) : index
    %7 = affine.linearize_index disjoint [%arg0, %arg1] by (4) {note} : index
    return
  }
  func.func @memory(%arg0: index, %arg1: memref<?x8xf32>, %arg2: memref<f32>, %arg3: memref<1xi32>) {
    affine.for %arg4 = 0 to 4 {
      %0 = affine.load %arg1[%arg4 + 1, symbol(%arg0) floordiv 2] {note} : memref<?x8xf32>
      affine.store %0, %arg2[] : memref<f32>
      %1 = affine.vector_load %arg1[%arg4, 0] : memref<?x8xf32>, vector<8xf32>
      affine.vector_store %1, %arg1[%arg4 * 2, 0] : memref<?x8xf32>, vector<8xf32>
      affine.prefetch %arg1[%arg4, %arg4], write, locality<2>, data {note} : memref<?x8xf32>
      affine.dma_start %arg1[%arg4, 0], %arg1[%arg4 + 1, symbol(%arg0)], %arg3[0], %arg0 : memref<?x8xf32>, memref<?x8xf32>, memref<1xi32>
      affine.dma_start %arg1[%arg4, 0], %arg2[], %arg3[%arg4], %arg0, %arg0, %arg4 : memref<?x8xf32>, memref<f32>, memref<1xi32>
      affine.dma_wait %arg3[0], %arg0 : memref<1xi32>
    }
    return
  }
}

#map = affine_map<(d0, d1) -> (d1, d0)>
#map1 = affine_map<(d0, d1) -> ()>
#map2 = affine_map<(d0, d1) -> (d0)>
#map3 = affine_map<(d0) -> (d0)>
#map4 = affine_map<(d0) -> ()>
#map5 = affine_map<(d0, d1, d2) -> (d2)>
#map6 = affine_map<(d0, d1, d2) -> (d1, d2)>
#map7 = affine_map<(d0, d1, d2) -> (d0, d1)>
module {
  func.func @named(%arg0: memref<?xf32>, %arg1: f32, %arg2: f64, %arg3: i32, %arg4: memref<?x?xf32>, %arg5: memref<?xi32>, %arg6: memref<?xi1>, %arg7: memref<?x?x?xf32>, %arg8: memref<?x?xi8>, %arg9: memref<?x?xi32>, %arg10: memref<?x?x?xi8>, %arg11: memref<?x?x?xi32>, %arg12: memref<?x?x?x?xf32>, %arg13: memref<?x?x?x?x?xf32>, %arg14: memref<f32>, %arg15: memref<?x?x?x?xi8>, %arg16: memref<?x?x?x?xi32>, %arg17: memref<?x?x?x?x?xi8>, %arg18: memref<?x?x?x?x?xi32>, %arg19: memref<?x?x?x?x?x?xf32>, %arg20: memref<?xi8>) {
    linalg.copy ins(%arg0 : memref<?xf32>) outs(%arg0 : memref<?xf32>)
    linalg.fill ins(%arg1 : f32) outs(%arg0 : memref<?xf32>)
    linalg.fill_rng_2d ins(%arg2, %arg2, %arg3 : f64, f64, i32) outs(%arg4 : memref<?x?xf32>)
    linalg.exp ins(%arg0 : memref<?xf32>) outs(%arg0 : memref<?xf32>)
    linalg.log ins(%arg0 : memref<?xf32>) outs(%arg0 : memref<?xf32>)
    linalg.abs ins(%arg0 : memref<?xf32>) outs(%arg0 : memref<?xf32>)
    linalg.ceil ins(%arg0 : memref<?xf32>) outs(%arg0 : memref<?xf32>)
    linalg.floor ins(%arg0 : memref<?xf32>) outs(%arg0 : memref<?xf32>)
    linalg.negf ins(%arg0 : memref<?xf32>) outs(%arg0 : memref<?xf32>)
    linalg.reciprocal ins(%arg0 : memref<?xf32>) outs(%arg0 : memref<?xf32>)
    linalg.round ins(%arg0 : memref<?xf32>) outs(%arg0 : memref<?xf32>)
    linalg.sqrt ins(%arg0 : memref<?xf32>) outs(%arg0 : memref<?xf32>)
    linalg.rsqrt ins(%arg0 : memref<?xf32>) outs(%arg0 : memref<?xf32>)
    linalg.square ins(%arg0 : memref<?xf32>) outs(%arg0 : memref<?xf32>)
    linalg.tanh ins(%arg0 : memref<?xf32>) outs(%arg0 : memref<?xf32>)
    linalg.erf ins(%arg0 : memref<?xf32>) outs(%arg0 : memref<?xf32>)
    linalg.add ins(%arg0, %arg0 : memref<?xf32>, memref<?xf32>) outs(%arg0 : memref<?xf32>)
    linalg.sub ins(%arg0, %arg0 : memref<?xf32>, memref<?xf32>) outs(%arg0 : memref<?xf32>)
    linalg.mul ins(%arg0, %arg0 : memref<?xf32>, memref<?xf32>) outs(%arg0 : memref<?xf32>)
    linalg.div ins(%arg0, %arg0 : memref<?xf32>, memref<?xf32>) outs(%arg0 : memref<?xf32>)
    linalg.div_unsigned ins(%arg5, %arg5 : memref<?xi32>, memref<?xi32>) outs(%arg5 : memref<?xi32>)
    linalg.max ins(%arg0, %arg0 : memref<?xf32>, memref<?xf32>) outs(%arg0 : memref<?xf32>)
    linalg.min ins(%arg0, %arg0 : memref<?xf32>, memref<?xf32>) outs(%arg0 : memref<?xf32>)
    linalg.powf ins(%arg0, %arg0 : memref<?xf32>, memref<?xf32>) outs(%arg0 : memref<?xf32>)
    linalg.select ins(%arg6, %arg0, %arg0 : memref<?xi1>, memref<?xf32>, memref<?xf32>) outs(%arg0 : memref<?xf32>)
    linalg.matmul ins(%arg4, %arg4 : memref<?x?xf32>, memref<?x?xf32>) outs(%arg4 : memref<?x?xf32>)
    linalg.batch_matmul ins(%arg7, %arg7 : memref<?x?x?xf32>, memref<?x?x?xf32>) outs(%arg7 : memref<?x?x?xf32>)
    linalg.batch_reduce_matmul ins(%arg7, %arg7 : memref<?x?x?xf32>, memref<?x?x?xf32>) outs(%arg4 : memref<?x?xf32>)
    linalg.quantized_matmul ins(%arg8, %arg8, %arg3, %arg3 : memref<?x?xi8>, memref<?x?xi8>, i32, i32) outs(%arg9 : memref<?x?xi32>)
    linalg.quantized_batch_matmul ins(%arg10, %arg10, %arg3, %arg3 : memref<?x?x?xi8>, memref<?x?x?xi8>, i32, i32) outs(%arg11 : memref<?x?x?xi32>)
    linalg.mmt4d ins(%arg12, %arg12 : memref<?x?x?x?xf32>, memref<?x?x?x?xf32>) outs(%arg12 : memref<?x?x?x?xf32>)
    linalg.batch_mmt4d ins(%arg13, %arg13 : memref<?x?x?x?x?xf32>, memref<?x?x?x?x?xf32>) outs(%arg13 : memref<?x?x?x?x?xf32>)
    linalg.matvec ins(%arg4, %arg0 : memref<?x?xf32>, memref<?xf32>) outs(%arg0 : memref<?xf32>)
    linalg.vecmat ins(%arg0, %arg4 : memref<?xf32>, memref<?x?xf32>) outs(%arg0 : memref<?xf32>)
    linalg.batch_matvec ins(%arg7, %arg4 : memref<?x?x?xf32>, memref<?x?xf32>) outs(%arg4 : memref<?x?xf32>)
    linalg.batch_vecmat ins(%arg4, %arg7 : memref<?x?xf32>, memref<?x?x?xf32>) outs(%arg4 : memref<?x?xf32>)
    linalg.dot ins(%arg0, %arg0 : memref<?xf32>, memref<?xf32>) outs(%arg14 : memref<f32>)
    linalg.conv_1d ins(%arg0, %arg0 : memref<?xf32>, memref<?xf32>) outs(%arg0 : memref<?xf32>)
    linalg.conv_2d ins(%arg4, %arg4 : memref<?x?xf32>, memref<?x?xf32>) outs(%arg4 : memref<?x?xf32>)
    linalg.conv_3d ins(%arg7, %arg7 : memref<?x?x?xf32>, memref<?x?x?xf32>) outs(%arg7 : memref<?x?x?xf32>)
    linalg.conv_1d_nwc_wcf {dilations = dense<4> : tensor<1xi64>, strides = dense<1> : tensor<1xi64>} ins(%arg7, %arg7 : memref<?x?x?xf32>, memref<?x?x?xf32>) outs(%arg7 : memref<?x?x?xf32>)
    linalg.conv_1d_ncw_fcw ins(%arg7, %arg7 : memref<?x?x?xf32>, memref<?x?x?xf32>) outs(%arg7 : memref<?x?x?xf32>)
    linalg.conv_2d_nhwc_hwcf {dilations = dense<[4, 5]> : tensor<2xi64>, strides = dense<[1, 2]> : tensor<2xi64>} ins(%arg12, %arg12 : memref<?x?x?x?xf32>, memref<?x?x?x?xf32>) outs(%arg12 : memref<?x?x?x?xf32>)
    linalg.conv_2d_nhwc_fhwc ins(%arg12, %arg12 : memref<?x?x?x?xf32>, memref<?x?x?x?xf32>) outs(%arg12 : memref<?x?x?x?xf32>)
    linalg.conv_2d_nhwc_hwcf_q ins(%arg15, %arg15, %arg3, %arg3 : memref<?x?x?x?xi8>, memref<?x?x?x?xi8>, i32, i32) outs(%arg16 : memref<?x?x?x?xi32>)
    linalg.conv_2d_nhwc_fhwc_q ins(%arg15, %arg15, %arg3, %arg3 : memref<?x?x?x?xi8>, memref<?x?x?x?xi8>, i32, i32) outs(%arg16 : memref<?x?x?x?xi32>)
    linalg.conv_2d_nchw_fchw_q ins(%arg15, %arg15, %arg3, %arg3 : memref<?x?x?x?xi8>, memref<?x?x?x?xi8>, i32, i32) outs(%arg16 : memref<?x?x?x?xi32>)
    linalg.conv_2d_nchw_fchw ins(%arg12, %arg12 : memref<?x?x?x?xf32>, memref<?x?x?x?xf32>) outs(%arg12 : memref<?x?x?x?xf32>)
    linalg.conv_2d_ngchw_fgchw ins(%arg13, %arg13 : memref<?x?x?x?x?xf32>, memref<?x?x?x?x?xf32>) outs(%arg13 : memref<?x?x?x?x?xf32>)
    linalg.conv_2d_ngchw_gfchw ins(%arg13, %arg13 : memref<?x?x?x?x?xf32>, memref<?x?x?x?x?xf32>) outs(%arg13 : memref<?x?x?x?x?xf32>)
    linalg.conv_2d_nhwgc_gfhwc ins(%arg13, %arg13 : memref<?x?x?x?x?xf32>, memref<?x?x?x?x?xf32>) outs(%arg13 : memref<?x?x?x?x?xf32>)
    linalg.conv_2d_nhwgc_gfhwc_q ins(%arg17, %arg17, %arg3, %arg3 : memref<?x?x?x?x?xi8>, memref<?x?x?x?x?xi8>, i32, i32) outs(%arg18 : memref<?x?x?x?x?xi32>)
    linalg.conv_2d_ngchw_gfchw_q ins(%arg17, %arg17, %arg3, %arg3 : memref<?x?x?x?x?xi8>, memref<?x?x?x?x?xi8>, i32, i32) outs(%arg18 : memref<?x?x?x?x?xi32>)
    linalg.conv_3d_ndhwc_dhwcf ins(%arg13, %arg13 : memref<?x?x?x?x?xf32>, memref<?x?x?x?x?xf32>) outs(%arg13 : memref<?x?x?x?x?xf32>)
    linalg.conv_3d_ndhwc_dhwcf_q ins(%arg17, %arg17, %arg3, %arg3 : memref<?x?x?x?x?xi8>, memref<?x?x?x?x?xi8>, i32, i32) outs(%arg18 : memref<?x?x?x?x?xi32>)
    linalg.conv_3d_ncdhw_fcdhw {dilations = dense<[4, 5, 6]> : tensor<3xi64>, strides = dense<[1, 2, 3]> : tensor<3xi64>} ins(%arg13, %arg13 : memref<?x?x?x?x?xf32>, memref<?x?x?x?x?xf32>) outs(%arg13 : memref<?x?x?x?x?xf32>)
    linalg.depthwise_conv_1d_nwc_wc ins(%arg7, %arg4 : memref<?x?x?xf32>, memref<?x?xf32>) outs(%arg7 : memref<?x?x?xf32>)
    linalg.depthwise_conv_1d_ncw_cw ins(%arg7, %arg4 : memref<?x?x?xf32>, memref<?x?xf32>) outs(%arg7 : memref<?x?x?xf32>)
    linalg.depthwise_conv_1d_nwc_wcm ins(%arg7, %arg7 : memref<?x?x?xf32>, memref<?x?x?xf32>) outs(%arg12 : memref<?x?x?x?xf32>)
    linalg.depthwise_conv_2d_nhwc_hwc ins(%arg12, %arg7 : memref<?x?x?x?xf32>, memref<?x?x?xf32>) outs(%arg12 : memref<?x?x?x?xf32>)
    linalg.depthwise_conv_2d_nchw_chw ins(%arg12, %arg7 : memref<?x?x?x?xf32>, memref<?x?x?xf32>) outs(%arg12 : memref<?x?x?x?xf32>)
    linalg.depthwise_conv_2d_nhwc_hwc_q ins(%arg15, %arg10, %arg3, %arg3 : memref<?x?x?x?xi8>, memref<?x?x?xi8>, i32, i32) outs(%arg16 : memref<?x?x?x?xi32>)
    linalg.depthwise_conv_2d_nhwc_hwcm ins(%arg12, %arg12 : memref<?x?x?x?xf32>, memref<?x?x?x?xf32>) outs(%arg13 : memref<?x?x?x?x?xf32>)
    linalg.depthwise_conv_2d_nhwc_hwcm_q ins(%arg15, %arg15, %arg3, %arg3 : memref<?x?x?x?xi8>, memref<?x?x?x?xi8>, i32, i32) outs(%arg18 : memref<?x?x?x?x?xi32>)
    linalg.depthwise_conv_3d_ndhwc_dhwc ins(%arg13, %arg12 : memref<?x?x?x?x?xf32>, memref<?x?x?x?xf32>) outs(%arg13 : memref<?x?x?x?x?xf32>)
    linalg.depthwise_conv_3d_ncdhw_cdhw ins(%arg13, %arg12 : memref<?x?x?x?x?xf32>, memref<?x?x?x?xf32>) outs(%arg13 : memref<?x?x?x?x?xf32>)
    linalg.depthwise_conv_3d_ndhwc_dhwcm ins(%arg13, %arg13 : memref<?x?x?x?x?xf32>, memref<?x?x?x?x?xf32>) outs(%arg19 : memref<?x?x?x?x?x?xf32>)
    linalg.pooling_nhwc_sum {dilations = dense<[4, 5]> : tensor<2xi64>, strides = dense<[1, 2]> : tensor<2xi64>} ins(%arg12, %arg4 : memref<?x?x?x?xf32>, memref<?x?xf32>) outs(%arg12 : memref<?x?x?x?xf32>)
    linalg.pooling_nchw_sum ins(%arg12, %arg4 : memref<?x?x?x?xf32>, memref<?x?xf32>) outs(%arg12 : memref<?x?x?x?xf32>)
    linalg.pooling_nhwc_max ins(%arg12, %arg4 : memref<?x?x?x?xf32>, memref<?x?xf32>) outs(%arg12 : memref<?x?x?x?xf32>)
    linalg.pooling_nhwc_max_unsigned ins(%arg15, %arg8 : memref<?x?x?x?xi8>, memref<?x?xi8>) outs(%arg16 : memref<?x?x?x?xi32>)
    linalg.pooling_nchw_max ins(%arg12, %arg4 : memref<?x?x?x?xf32>, memref<?x?xf32>) outs(%arg12 : memref<?x?x?x?xf32>)
    linalg.pooling_nhwc_min ins(%arg12, %arg4 : memref<?x?x?x?xf32>, memref<?x?xf32>) outs(%arg12 : memref<?x?x?x?xf32>)
    linalg.pooling_nhwc_min_unsigned ins(%arg15, %arg8 : memref<?x?x?x?xi8>, memref<?x?xi8>) outs(%arg16 : memref<?x?x?x?xi32>)
    linalg.pooling_nwc_sum ins(%arg7, %arg0 : memref<?x?x?xf32>, memref<?xf32>) outs(%arg7 : memref<?x?x?xf32>)
    linalg.pooling_ncw_sum ins(%arg7, %arg0 : memref<?x?x?xf32>, memref<?xf32>) outs(%arg7 : memref<?x?x?xf32>)
    linalg.pooling_nwc_max ins(%arg7, %arg0 : memref<?x?x?xf32>, memref<?xf32>) outs(%arg7 : memref<?x?x?xf32>)
    linalg.pooling_nwc_max_unsigned ins(%arg10, %arg20 : memref<?x?x?xi8>, memref<?xi8>) outs(%arg11 : memref<?x?x?xi32>)
    linalg.pooling_ncw_max ins(%arg7, %arg0 : memref<?x?x?xf32>, memref<?xf32>) outs(%arg7 : memref<?x?x?xf32>)
    linalg.pooling_nwc_min ins(%arg7, %arg0 : memref<?x?x?xf32>, memref<?xf32>) outs(%arg7 : memref<?x?x?xf32>)
    linalg.pooling_nwc_min_unsigned ins(%arg10, %arg20 : memref<?x?x?xi8>, memref<?xi8>) outs(%arg11 : memref<?x?x?xi32>)
    linalg.pooling_ndhwc_sum ins(%arg13, %arg7 : memref<?x?x?x?x?xf32>, memref<?x?x?xf32>) outs(%arg13 : memref<?x?x?x?x?xf32>)
    linalg.pooling_ndhwc_max ins(%arg13, %arg7 : memref<?x?x?x?x?xf32>, memref<?x?x?xf32>) outs(%arg13 : memref<?x?x?x?x?xf32>)
    linalg.pooling_ndhwc_min ins(%arg13, %arg7 : memref<?x?x?x?x?xf32>, memref<?x?x?xf32>) outs(%arg13 : memref<?x?x?x?x?xf32>)
    return
  }
  func.func @others(%arg0: f32, %arg1: tensor<4xf32>, %arg2: tensor<2x2xf32>, %arg3: tensor<f32>, %arg4: tensor<4xi32>, %arg5: tensor<?xf32>, %arg6: tensor<?x?xf32>, %arg7: index) {
    %0 = linalg.generic {doc = "sums", indexing_maps = [#map, #map1, #map2], iterator_types = ["parallel", "reduction"], library_call = "sums"} ins(%arg2, %arg0 : tensor<2x2xf32>, f32) outs(%arg5 : tensor<?xf32>) attrs =  {note} {
    ^bb0(%in: f32, %in_2: f32, %out: f32):
      %6 = linalg.index 1 : index
      linalg.yield %in : f32
    } -> tensor<?xf32>
    %mapped = linalg.map { arith.addi {overflowFlags = #arith.overflow<none>} } ins(%arg4, %arg4 : tensor<4xi32>, tensor<4xi32>) outs(%arg4 : tensor<4xi32>)
    %mapped_0 = linalg.map outs(%arg1 : tensor<4xf32>) {note}
      (%init: f32) {
        linalg.yield %arg0 : f32
      }
    %reduced = linalg.reduce { arith.addf {fastmath = #arith.fastmath<fast>} } ins(%arg1 : tensor<4xf32>) outs(%arg3 : tensor<f32>) dimensions = [0] 
    %reduced_1:2 = linalg.reduce ins(%arg1, %arg1 : tensor<4xf32>, tensor<4xf32>) outs(%arg3, %arg3 : tensor<f32>, tensor<f32>) dimensions = [0] 
      (%in: f32, %in_2: f32, %init: f32, %init_3: f32) {
        linalg.yield %in, %init_3 : f32, f32
      }
    %transposed = linalg.transpose ins(%arg2 : tensor<2x2xf32>) outs(%arg2 : tensor<2x2xf32>) permutation = [1, 0]  {note}
    %broadcasted = linalg.broadcast ins(%arg3 : tensor<f32>) outs(%arg1 : tensor<4xf32>) dimensions = [0] 
    %1 = linalg.contract indexing_maps = [#map3, #map3, #map4] {cast = #linalg.type_fn<cast_unsigned>} ins(%arg4, %arg1 : tensor<4xi32>, tensor<4xf32>) outs(%arg3 : tensor<f32>) -> tensor<f32>
    %2 = linalg.elementwise kind=#linalg.elementwise_kind<tanh> ins(%arg1 : tensor<4xf32>) outs(%arg1 : tensor<4xf32>) -> tensor<4xf32>
    %3 = linalg.elementwise kind=#linalg.elementwise_kind<sub> indexing_maps = [#map3, #map4, #map3] ins(%arg1, %arg3 : tensor<4xf32>, tensor<f32>) outs(%arg1 : tensor<4xf32>) -> tensor<4xf32>
    %4 = linalg.matmul indexing_maps = [#map5, #map6, #map7] ins(%arg5, %arg2 : tensor<?xf32>, tensor<2x2xf32>) outs(%arg2 : tensor<2x2xf32>) -> tensor<2x2xf32>
    %5 = linalg.softmax dimension(0) ins(%arg1 : tensor<4xf32>) outs(%arg1 : tensor<4xf32>) -> tensor<4xf32>
    %pack = linalg.pack %arg1 padding_value(%arg0 : f32) outer_dims_perm = [0] inner_dims_pos = [0] inner_tiles = [%arg7] into %arg6 : tensor<4xf32> -> tensor<?x?xf32>
    %unpack = linalg.unpack %arg2 inner_dims_pos = [0] inner_tiles = [2] into %arg1 : tensor<2x2xf32> -> tensor<4xf32>
    return
  }
  func.func @winograd(%arg0: tensor<2x3x3x5xf32>, %arg1: tensor<6x6x5x2xf32>, %arg2: tensor<2x10x10x5xf32>, %arg3: tensor<6x6x2x2x2x5xf32>, %arg4: tensor<2x8x8x5xf32>) {
    %0 = linalg.winograd_filter_transform fmr(F_4_3) ins(%arg0 : tensor<2x3x3x5xf32>) outs(%arg1 : tensor<6x6x5x2xf32>) -> tensor<6x6x5x2xf32>
    %1 = linalg.winograd_input_transform fmr(F_4_3) ins(%arg2 : tensor<2x10x10x5xf32>) outs(%arg3 : tensor<6x6x2x2x2x5xf32>) -> tensor<6x6x2x2x2x5xf32>
    %2 = linalg.winograd_output_transform fmr(F_4_3) ins(%arg3 : tensor<6x6x2x2x2x5xf32>) outs(%arg4 : tensor<2x8x8x5xf32>) -> tensor<2x8x8x5xf32>
    return
  }
}

module {
  func.func @tensors(%arg0: index, %arg1: f32, %arg2: tensor<4xf32>, %arg3: tensor<?x4xf32>, %arg4: tensor<*xf32>, %arg5: tensor<3x1xindex>, %arg6: tensor<2xi32>) {
    %0 = tensor.empty(%arg0) : tensor<?x2xf32>
    %from_elements = tensor.from_elements %arg1, %arg1 : tensor<2x1xf32>
    %from_elements_0 = tensor.from_elements  : tensor<0xf32>
    %splat = tensor.splat %arg1 : tensor<3xf32>
    %splat_1 = tensor.splat %arg1[%arg0] : tensor<?xf32>
    %generated = tensor.generate %arg0 {
    ^bb0(%arg7: index):
      tensor.yield %arg7 : index
    } : tensor<?xindex>
    %generated_2 = tensor.generate  {
    ^bb0(%arg7: index):
      tensor.yield %arg7 : index
    } {note} : tensor<2xindex>
    %dim = tensor.dim %arg4, %arg0 : tensor<*xf32>
    %rank = tensor.rank %arg4 : tensor<*xf32>
    %extracted = tensor.extract %arg3[%arg0, %arg0] : tensor<?x4xf32>
    %inserted = tensor.insert %arg1 into %arg2[%arg0] : tensor<4xf32>
    %extracted_slice = tensor.extract_slice %arg3[%arg0, 0] [1, 4] [1, 1] : tensor<?x4xf32> to tensor<4xf32>
    %inserted_slice = tensor.insert_slice %arg2 into %arg3[%arg0, 0] [1, 4] [%arg0, 1] : tensor<4xf32> into tensor<?x4xf32>
    %cast = tensor.cast %arg2 : tensor<4xf32> to tensor<*xf32>
    %1 = tensor.bitcast %arg2 : tensor<4xf32> to tensor<4xui32>
    %collapsed = tensor.collapse_shape %arg3 [[0, 1]] : tensor<?x4xf32> into tensor<?xf32>
    %expanded = tensor.expand_shape %collapsed [[0, 1]] output_shape [%arg0, 2] : tensor<?xf32> into tensor<?x2xf32>
    %reshape = tensor.reshape %arg2(%arg6) : (tensor<4xf32>, tensor<2xi32>) -> tensor<2x2xf32>
    %concat = tensor.concat dim(0) %arg2, %splat : (tensor<4xf32>, tensor<3xf32>) -> tensor<7xf32>
    %padded = tensor.pad %arg2 nofold low[1] high[%arg0] {
    ^bb0(%arg7: index):
      tensor.yield %arg1 : f32
    } : tensor<4xf32> to tensor<?xf32>
    %gather = tensor.gather %arg3[%arg5] gather_dims([0]) : (tensor<?x4xf32>, tensor<3x1xindex>) -> tensor<3x4xf32>
    %scatter = tensor.scatter %gather into %arg3[%arg5] scatter_dims([0]) unique : (tensor<3x4xf32>, tensor<?x4xf32>, tensor<3x1xindex>) -> tensor<?x4xf32>
    %2 = scf.forall (%arg7) in (4) shared_outs(%arg8 = %arg3) -> (tensor<?x4xf32>) {
      scf.forall.in_parallel {
        tensor.parallel_insert_slice %arg2 into %arg8[%arg7, 0] [1, 4] [1, 1] : tensor<4xf32> into tensor<?x4xf32>
      }
    }
    return
  }
}

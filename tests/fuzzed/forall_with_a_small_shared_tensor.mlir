func.func @f(%n: index, %t: tensor<4xf32>) -> tensor<4xf32> {
  %0 = scf.forall (%i) in (%n) shared_outs(%out = %t) -> (tensor<4xf32>) {
  }
  return %0 : tensor<4xf32>
}

module {
  func.func @parts(%arg0: complex<f32>, %arg1: f32, %arg2: f32) -> (complex<f32>, f32, f32, f32, f32) {
    %cst = arith.constant 2.500000e+00 : f32
    %0 = arith.negf %arg1 : f32
    %1 = arith.negf %arg2 : f32
    return %arg0, %arg2, %0, %1, %cst : complex<f32>, f32, f32, f32, f32
  }
  func.func @identities(%arg0: complex<f32>, %arg1: complex<f32>) -> (complex<f32>, complex<f32>, complex<f32>, complex<f32>, complex<f32>) {
    %0 = complex.sub %arg0, %arg1 : complex<f32>
    %1 = complex.add %0, %arg1 : complex<f32>
    return %1, %arg0, %arg0, %arg0, %arg0 : complex<f32>, complex<f32>, complex<f32>, complex<f32>, complex<f32>
  }
  func.func @bitcasts(%arg0: i64) -> (i64, f64) {
    %0 = arith.bitcast %arg0 : i64 to f64
    return %arg0, %0 : i64, f64
  }
}

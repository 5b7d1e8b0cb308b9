module {
  "my.op"() {number = #complex.number<:f32 1.000000e+00, -2.500000e+00> : complex<f32>} : () -> ()
  func.func @arithmetic(%arg0: complex<f32>, %arg1: f32, %arg2: i16) {
    %cst = complex.constant [1.000000e+00 : f32, 2.000000e+00 : f32] : complex<f32>
    %cst_0 = complex.constant [1 : i8, 2 : i8] : complex<i8>
    %0 = complex.create %arg1, %arg1 : complex<f32>
    %1 = complex.add %arg0, %arg0 : complex<f32>
    %2 = complex.sub %arg0, %arg0 : complex<f32>
    %3 = complex.mul %arg0, %arg0 : complex<f32>
    %4 = complex.div %arg0, %arg0 : complex<f32>
    %5 = complex.pow %arg0, %arg0 : complex<f32>
    %6 = complex.atan2 %arg0, %arg0 : complex<f32>
    %7 = complex.eq %arg0, %arg0 : complex<f32>
    %8 = complex.neq %arg0, %arg0 : complex<f32>
    %9 = complex.neg %arg0 : complex<f32>
    %10 = complex.conj %arg0 : complex<f32>
    %11 = complex.sign %arg0 : complex<f32>
    %12 = complex.sqrt %arg0 : complex<f32>
    %13 = complex.rsqrt %arg0 : complex<f32>
    %14 = complex.exp %arg0 : complex<f32>
    %15 = complex.expm1 %arg0 : complex<f32>
    %16 = complex.log %arg0 : complex<f32>
    %17 = complex.log1p %arg0 : complex<f32>
    %18 = complex.sin %arg0 : complex<f32>
    %19 = complex.cos %arg0 : complex<f32>
    %20 = complex.tan %arg0 : complex<f32>
    %21 = complex.tanh %arg0 : complex<f32>
    %22 = complex.re %arg0 : complex<f32>
    %23 = complex.im %arg0 : complex<f32>
    %24 = complex.abs %arg0 : complex<f32>
    %25 = complex.angle %arg0 : complex<f32>
    %26 = complex.mul %arg0, %arg0 fastmath<nnan,ninf> : complex<f32>
    %27 = complex.powi %arg0, %arg2 fastmath<fast> : complex<f32>, i16
    %28 = complex.bitcast %arg0 : complex<f32> to i64
    return
  }
}

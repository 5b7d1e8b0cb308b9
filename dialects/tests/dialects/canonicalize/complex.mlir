func.func @parts(%z: complex<f32>, %a: f32, %b: f32) -> (complex<f32>, f32, f32, f32, f32) {
  %re = complex.re %z : complex<f32>
  %im = complex.im %z : complex<f32>
  %0 = complex.create %re, %im : complex<f32>
  %made = complex.create %a, %b : complex<f32>
  %1 = complex.im %made : complex<f32>
  %negated = complex.neg %made : complex<f32>
  %2 = complex.re %negated : complex<f32>
  %3 = complex.im %negated : complex<f32>
  %known = complex.constant [1.5 : f32, 2.5 : f32] : complex<f32>
  %4 = complex.im %known : complex<f32>
  return %0, %1, %2, %3, %4 : complex<f32>, f32, f32, f32, f32
}

// Rounding makes (z - w) + w differ from z, unless the flags allow it.
func.func @identities(%z: complex<f32>, %w: complex<f32>) -> (complex<f32>, complex<f32>, complex<f32>, complex<f32>, complex<f32>) {
  %zero = complex.constant [0.0 : f32, 0.0 : f32] : complex<f32>
  %one = complex.constant [1.0 : f32, 0.0 : f32] : complex<f32>
  %difference = complex.sub %z, %w : complex<f32>
  %0 = complex.add %difference, %w : complex<f32>
  %1 = complex.add %difference, %w fastmath<fast> : complex<f32>
  %2 = complex.sub %z, %zero : complex<f32>
  %3 = complex.mul %z, %one fastmath<fast> : complex<f32>
  %once = complex.conj %z : complex<f32>
  %4 = complex.conj %once : complex<f32>
  return %0, %1, %2, %3, %4 : complex<f32>, complex<f32>, complex<f32>, complex<f32>, complex<f32>
}

func.func @bitcasts(%x: i64) -> (i64, f64) {
  %z = complex.bitcast %x : i64 to complex<f32>
  %0 = complex.bitcast %z : complex<f32> to i64
  %1 = complex.bitcast %z : complex<f32> to f64
  return %0, %1 : i64, f64
}

func.func @f(%z: complex<f32>, %x: f32) -> (f32, i1) attributes {llvm.emit_c_interface} {
  %k = complex.constant [1.0 : f32, 0.0 : f32] : complex<f32>
  %p = ub.poison : complex<f32>
  %0 = complex.create %x, %x : complex<f32>
  %1 = complex.mul %0, %k : complex<f32>
  %2 = complex.div %1, %z : complex<f32>
  %3 = complex.conj %2 : complex<f32>
  %4 = complex.re %3 : complex<f32>
  %5 = complex.eq %p, %z : complex<f32>
  cf.assert %5, "differs"
  return %4, %5 : f32, i1
}

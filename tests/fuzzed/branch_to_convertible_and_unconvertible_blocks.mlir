func.func @f(%c: i1, %z: complex<f64>, %t: tuple<>) {
  cf.br ^a(%z : complex<f64>)
^a(%y: complex<f64>):
  cf.cond_br %c, ^a(%y : complex<f64>), ^b(%t : tuple<>)
^b(%k: tuple<>):
  return
}

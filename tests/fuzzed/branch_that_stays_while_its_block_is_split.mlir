func.func @f(%c: i1, %z: memref<f32>, %t: tuple<>) {
  cf.br ^a(%z : memref<f32>)
^a(%y: memref<f32>):
  cf.cond_br %c, ^a(%y : memref<f32>), ^b(%t : tuple<>)
^b(%k: tuple<>):
  return
}

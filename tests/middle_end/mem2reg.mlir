// flags: --mem2reg
func.func @regions(%n: index, %c: i1, %x: f32) -> f32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %slot = memref.alloca() : memref<f32>
  memref.store %x, %slot[] : memref<f32>
  scf.for %i = %c0 to %n step %c1 {
    scf.if %c {
      %old = memref.load %slot[] : memref<f32>
      %new = arith.addf %old, %x : f32
      memref.store %new, %slot[] : memref<f32>
    }
  }
  %last = memref.load %slot[] : memref<f32>
  return %last : f32
}

func.func @blocks(%c: i1, %x: f32, %y: f32) -> f32 {
  %slot = memref.alloca() : memref<f32>
  memref.store %x, %slot[] : memref<f32>
  cf.cond_br %c, ^side, ^join
^side:
  memref.store %y, %slot[] : memref<f32>
  cf.br ^join
^join:
  %last = memref.load %slot[] : memref<f32>
  return %last : f32
}

func.func @an_unknown_region_keeps_the_slot(%x: f32) -> f32 {
  %slot = memref.alloca() : memref<f32>
  "my.later"() ({
    memref.store %x, %slot[] : memref<f32>
    "my.end"() : () -> ()
  }) : () -> ()
  %last = memref.load %slot[] : memref<f32>
  return %last : f32
}

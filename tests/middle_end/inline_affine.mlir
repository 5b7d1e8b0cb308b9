// flags: --inline
func.func private @clear(%row: memref<?xf32>, %n: index, %x: f32) {
  affine.for %i = 0 to %n {
    affine.store %x, %row[%i] : memref<?xf32>
  }
  return
}

func.func @a_counter_is_no_symbol(%row: memref<?xf32>, %n: index, %x: f32) {
  call @clear(%row, %n, %x) : (memref<?xf32>, index, f32) -> ()
  %c0 = arith.constant 0 : index
  scf.for %i = %c0 to %n step %n {
    func.call @clear(%row, %i, %x) : (memref<?xf32>, index, f32) -> ()
  }
  return
}

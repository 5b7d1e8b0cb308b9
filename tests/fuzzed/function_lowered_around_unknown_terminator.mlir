func.func @f() -> memref<f32> {
  %r = "ext.jump"() : () -> memref<f32>
^dead:
  return %r : memref<f32>
}

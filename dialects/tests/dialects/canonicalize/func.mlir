func.func @f(%x: i32) -> i32 {
  %f = constant @f : (i32) -> i32
  %r = call_indirect %f(%x) {tag} : (i32) -> i32
  return %r : i32
}

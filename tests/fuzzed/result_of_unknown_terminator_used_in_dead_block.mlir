func.func @f() -> tuple<i32, i64> {
  %r = "ext.exit"() : () -> tuple<i32, i64>
^dead:
  return %r : tuple<i32, i64>
}

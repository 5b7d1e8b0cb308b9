module {
  func.func private @declared(i32 {my.first}, f32) -> (i32, f32 {my.second = 2 : i8}) attributes {no_inline, note}
  func.func nested @"one result"() -> (i32 {my.result})
  func.func public @maker() -> (() -> i32) {
    %f = constant {note} @"one result" : () -> i32
    return %f : () -> i32
  }
  func.func @caller(%arg0: i32, %arg1: f32 {my.parameter}) -> (i32, f32) {
    %0:2 = call @declared(%arg0, %arg1) {arg_attrs = [{my.first}, {}], no_inline} : (i32, f32) -> (i32, f32)
    %1 = call @maker() : () -> (() -> i32)
    %2 = call_indirect %1() {note} : () -> i32
    %f = constant @declared : (i32, f32) -> (i32, f32)
    %3:2 = call_indirect %f(%2, %0#1) : (i32, f32) -> (i32, f32)
    return {note} %3#0, %3#1 : i32, f32
  }
}

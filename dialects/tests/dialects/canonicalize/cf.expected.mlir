module {
  func.func @known(%arg0: i32) -> i32 {
    return %arg0 : i32
  }
  func.func @diamond(%arg0: i1, %arg1: i32, %arg2: i32) -> i32 {
    %0 = arith.select %arg0, %arg1, %arg2 : i32
    return %0 : i32
  }
  func.func @tested_twice(%arg0: i1, %arg1: i1) {
    %true = arith.constant true
    cf.cond_br %arg0, ^bb1(%true : i1), ^bb2
  ^bb1(%0: i1):  // pred: ^bb0
    "t.use"(%0) : (i1) -> ()
    cf.br ^bb3
  ^bb2:  // pred: ^bb0
    "t.busy"() : () -> ()
    cf.br ^bb3
  ^bb3:  // 2 preds: ^bb1, ^bb2
    return
  }
  func.func @switches(%arg0: i32) {
    cf.switch %arg0 : i32, [
      default: ^bb2,
      1: ^bb4,
      2: ^bb1
    ]
  ^bb1:  // pred: ^bb0
    "t.two"() : () -> ()
    cf.br ^bb4
  ^bb2:  // pred: ^bb0
    "t.rest"() : () -> ()
    cf.switch %arg0 : i32, [
      default: ^bb4,
      3: ^bb3
    ]
  ^bb3:  // pred: ^bb2
    "t.three"() : () -> ()
    cf.br ^bb4
  ^bb4:  // 4 preds: ^bb0, ^bb1, ^bb2, ^bb3
    return
  }
  func.func @endless(%arg0: i1) {
    cf.cond_br %arg0, ^bb1, ^bb2
  ^bb1:  // 2 preds: ^bb0, ^bb2
    cf.br ^bb2
  ^bb2:  // 2 preds: ^bb0, ^bb1
    cf.br ^bb1
  }
  func.func @condition_in_successor(%arg0: i1) {
    %true = arith.constant true
    cf.cond_br %arg0, ^bb1, ^bb2
  ^bb1:  // pred: ^bb0
    "t.see"(%true) : (i1) -> ()
    cf.br ^bb2
  ^bb2:  // 2 preds: ^bb0, ^bb1
    "t.see"(%arg0) : (i1) -> ()
    return
  }
  func.func @chain_of_ruled_out_cases(%arg0: i32) -> i32 {
    cf.switch %arg0 : i32, [
      default: ^bb1,
      1: ^bb3,
      2: ^bb3
    ]
  ^bb1:  // pred: ^bb0
    cf.switch %arg0 : i32, [
      default: ^bb2,
      3: ^bb3
    ]
  ^bb2:  // pred: ^bb1
    "t.see"() : () -> ()
    cf.br ^bb3
  ^bb3:  // 4 preds: ^bb0, ^bb0, ^bb1, ^bb2
    return %arg0 : i32
  }
}

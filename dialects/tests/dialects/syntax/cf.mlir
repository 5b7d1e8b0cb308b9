module {
  func.func @branches(%arg0: i1, %arg1: i32, %arg2: ui8, %arg3: i64) {
    cf.assert %arg0, "it \22must\22 hold" {note}
    cf.cond_br %arg0 weights([1, 9]), ^bb1(%arg1 : i32), ^bb2 {note}
  ^bb1(%0: i32):  // 3 preds: ^bb0, ^bb1, ^bb1
    cf.switch %arg1 : i32, [
      default: ^bb1(%0 : i32),
      4294967295: ^bb1(%arg1 : i32),
      3: ^bb2
    ] {note}
  ^bb2:  // 2 preds: ^bb0, ^bb1
    cf.switch %arg3 : i64, [
      default: ^bb3]
  ^bb3:  // pred: ^bb2
    cf.switch %arg2 : ui8, [
      default: ^bb4,
      255: ^bb4
    ]
  ^bb4:  // 2 preds: ^bb3, ^bb3
    cf.br ^bb5(%arg1, %arg0 : i32, i1)
  ^bb5(%1: i32, %2: i1):  // 2 preds: ^bb4, ^bb5
    cf.cond_br %2, ^bb6, ^bb5(%1, %2 : i32, i1)
  ^bb6:  // pred: ^bb5
    cf.br ^bb7
  ^bb7:  // pred: ^bb6
    return
  }
}

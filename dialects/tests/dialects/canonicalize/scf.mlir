func.func @known(%x: i32) -> i32 {
  %false = arith.constant false
  %c2 = arith.constant 2 : index
  scf.if %false { "t.never"() : () -> () }
  %0 = scf.index_switch %c2 -> i32
  case 2 { %t = "t.two"(%x) : (i32) -> i32  scf.yield %t : i32 }
  default { scf.yield %x : i32 }
  %1 = scf.while (%v = %0) : (i32) -> i32 {
    %t = "t.once"(%v) : (i32) -> i32
    scf.condition(%false) %t : i32
  } do {
  ^bb0(%v: i32):
    scf.yield %v : i32
  }
  return %1 : i32
}

func.func @results(%c: i1, %n: index, %a: i32, %b: i32) -> (i32, i32, i32, i32, i32) {
  %r:5 = scf.if %c -> (i32, i32, i32, i32, i32) {
    %t = "t.use"(%c) : (i1) -> i32
    scf.yield %a, %a, %t, %t, %t : i32, i32, i32, i32, i32
  } else {
    scf.yield %a, %b, %b, %b, %a : i32, i32, i32, i32, i32
  }
  %s:2 = scf.index_switch %n -> i32, i32
  case 0 { scf.yield %a, %a : i32, i32 }
  default { scf.yield %a, %b : i32, i32 }
  %e = scf.execute_region -> i32 no_inline {
    "t.effect"() : () -> ()
    scf.yield %s#0 : i32
  }
  return %r#0, %r#1, %r#2, %r#3, %e : i32, i32, i32, i32, i32
}

func.func @adjacent(%c: i1, %a: i32) -> i32 {
  %true = arith.constant true
  %not = arith.xori %c, %true : i1
  %0 = scf.if %c -> i32 {
    %t = "t.first"() : () -> i32
    scf.yield %t : i32
  } else {
    scf.yield %a : i32
  }
  scf.if %not { "t.second"(%0) : (i32) -> () }
  return %0 : i32
}

func.func @nested(%c: i1, %d: i1) {
  %true = arith.constant true
  scf.if %c {
    scf.if %d { "t.both"() : () -> () }
  } else {
  }
  %not = arith.xori %d, %true : i1
  scf.if %not { "t.no"() : () -> () } else { "t.yes"() : () -> () }
  return
}

func.func @trips(%x: i8) -> (i8, i8, i8, i8) {
  %c1 = arith.constant 1 : i8
  %c4 = arith.constant 4 : i8
  %minus = arith.constant -1 : i8
  %0 = scf.for %i = %c1 to %minus step %c1 iter_args(%v = %x) -> i8 : i8 {
    %t = "t.never"(%v) : (i8) -> i8
    scf.yield %t : i8
  }
  %1 = scf.for unsigned %i = %c1 to %minus step %c1 iter_args(%v = %x) -> i8 : i8 {
    scf.yield %c4 : i8
  }
  %near = arith.addi %x, %c4 overflow<nsw> : i8
  %2 = scf.for %i = %x to %near step %c4 iter_args(%v = %c1) -> i8 : i8 {
    %t = "t.once"(%i, %v) : (i8, i8) -> i8
    scf.yield %t : i8
  }
  %may_wrap = arith.addi %x, %c4 : i8
  %3 = scf.for %i = %x to %may_wrap step %c4 iter_args(%v = %x) -> i8 : i8 {
    scf.yield %c1 : i8
  }
  return %0, %1, %2, %3 : i8, i8, i8, i8
}

func.func @carried(%n: index, %a: i32, %b: i32) -> (i32, i32, i32) {
  %c1 = arith.constant 1 : index
  %r:4 = scf.for %i = %c1 to %n step %c1 iter_args(%fixed = %a, %v = %b, %twin = %b, %unused = %a) -> (i32, i32, i32, i32) {
    %t = "t.step"(%fixed, %v, %twin) : (i32, i32, i32) -> i32
    scf.yield %fixed, %t, %t, %t : i32, i32, i32, i32
  }
  return %r#0, %r#1, %r#2 : i32, i32, i32
}

func.func @while(%a: i32, %b: i32) -> (i32, i32, i1) {
  %r:4 = scf.while (%fixed = %a, %v = %b, %unused = %b) : (i32, i32, i32) -> (i32, i32, i32, i1) {
    %more = "t.test"(%fixed, %v) : (i32, i32) -> i1
    scf.condition(%more) %fixed, %v, %v, %more : i32, i32, i32, i1
  } do {
  ^bb0(%fixed: i32, %v: i32, %twin: i32, %more: i1):
    %t = "t.step"(%v, %twin, %more) : (i32, i32, i1) -> i32
    scf.yield %fixed, %t, %fixed : i32, i32, i32
  }
  return %r#0, %r#2, %r#3 : i32, i32, i1
}

func.func @blocks(%c: i1, %a: i32) -> i32 {
  "t.before"() : () -> ()
  %r = scf.execute_region -> i32 {
    cf.cond_br %c, ^yes, ^no
  ^yes:
    %t = scf.execute_region -> i32 {
      %u = "t.inner"() : () -> i32
      scf.yield %u : i32
    }
    scf.yield %t : i32
  ^no:
    scf.yield %a : i32
  }
  return %r : i32
}

func.func @grids_with_few_points(%m: memref<4x4xindex>, %n: index) -> index {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.parallel (%i, %j) = (%c0, %c0) to (%c1, %n) step (%c1, %c1) {
    memref.store %n, %m[%i, %j] : memref<4x4xindex>
  }
  scf.forall (%i, %j) = (2, %c0) to (3, %n) step (%c1, %c1) {
    memref.store %n, %m[%i, %j] : memref<4x4xindex>
  }
  %once = scf.parallel (%i) = (%c0) to (%c1) step (%c1) init (%n) -> index {
    scf.reduce(%n : index) {
    ^bb0(%a: index, %b: index):
      %product = arith.muli %a, %b : index
      scf.reduce.return %product : index
    }
  }
  return %once : index
}

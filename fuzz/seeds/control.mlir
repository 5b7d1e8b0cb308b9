func.func @f(%c: i1, %n: index, %s: i32) -> i32 {
  %f = arith.constant false
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %0 = scf.for %i = %c0 to %c1 step %c1 iter_args(%x = %s) -> i32 {
    %1 = scf.if %f -> i32 { scf.yield %x : i32 } else { scf.yield %s : i32 }
    scf.yield %1 : i32
  }
  %2 = scf.while (%x = %0) : (i32) -> i32 {
    scf.condition(%c) %x : i32
  } do {
  ^bb0(%y: i32):
    %3 = scf.execute_region -> i32 { scf.yield %y : i32 }
    scf.yield %3 : i32
  }
  scf.index_switch %n case 1 { scf.yield } default { scf.yield }
  cf.cond_br %f, ^top(%2 : i32), ^end
^top(%x: i32):
  cf.switch %x : i32, [default: ^end, 3: ^back]
^back:
  %y = arith.addi %x, %s : i32
  cf.br ^top(%y : i32)
^end:
  return %2 : i32
}

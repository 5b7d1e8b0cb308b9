func.func @known(%x: i32) -> i32 {
  %true = arith.constant true
  %two = arith.constant 2 : i32
  cf.assert %true, "always"
  cf.cond_br %true, ^yes(%two : i32), ^no
^yes(%flag: i32):
  cf.switch %flag : i32, [default: ^no, 2: ^end(%x : i32)]
^no:
  "t.never"() : () -> ()
  cf.br ^end(%two : i32)
^end(%r: i32):
  return %r : i32
}

func.func @diamond(%c: i1, %a: i32, %b: i32) -> i32 {
  cf.cond_br %c, ^left, ^right(%b : i32)
^left:
  cf.br ^join(%a : i32)
^right(%v: i32):
  cf.br ^join(%v : i32)
^join(%r: i32):
  return %r : i32
}

func.func @tested_twice(%c: i1, %d: i1) {
  cf.cond_br %c, ^again(%c : i1), ^other
^again(%passed: i1):
  "t.use"(%passed) : (i1) -> ()
  cf.cond_br %c, ^hop, ^other
^other:
  cf.cond_br %d, ^trap, ^busy
^busy:
  "t.busy"() : () -> ()
  cf.br ^hop
^trap:
  ub.unreachable
^hop:
  cf.br ^end
^end:
  return
}

func.func @switches(%flag: i32) {
  cf.switch %flag : i32, [default: ^rest, 1: ^hop, 2: ^two]
^hop:
  cf.br ^end
^two:
  "t.two"() : () -> ()
  cf.switch %flag : i32, [default: ^three, 2: ^end]
^rest:
  "t.rest"() : () -> ()
  cf.switch %flag : i32, [default: ^end, 1: ^three, 3: ^three, 4: ^end]
^three:
  "t.three"() : () -> ()
  cf.br ^end
^end:
  return
}

func.func @endless(%c: i1) {
  cf.cond_br %c, ^a, ^b
^a:
  cf.br ^b
^b:
  cf.br ^a
}

func.func @condition_in_successor(%c: i1) {
  cf.cond_br %c, ^own, ^shared
^own:
  "t.see"(%c) : (i1) -> ()
  cf.br ^shared
^shared:
  "t.see"(%c) : (i1) -> ()
  return
}

func.func @chain_of_ruled_out_cases(%x: i32) -> i32 {
  cf.switch %x : i32, [default: ^a, 1: ^out, 2: ^out]
^a:
  cf.switch %x : i32, [default: ^b, 1: ^out]
^b:
  cf.switch %x : i32, [default: ^c, 2: ^out, 3: ^out]
^c:
  "t.see"() : () -> ()
  cf.br ^out
^out:
  return %x : i32
}

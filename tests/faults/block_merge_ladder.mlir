// Merging look-alike blocks doubled the block arguments at each step.
// flags: --canonicalize=region-simplify=aggressive
// lacks: %999
func.func private @flip() -> i1
func.func private @emit0(i32)
func.func private @emit1(i32)
func.func @f(%c: i1) {
  %k0_0_0 = arith.constant 0 : i32
  %k0_0_1 = arith.constant 1 : i32
  %k0_1_0 = arith.constant 2 : i32
  %k0_1_1 = arith.constant 3 : i32
  %k0_2_0 = arith.constant 4 : i32
  %k0_2_1 = arith.constant 5 : i32
  %k0_3_0 = arith.constant 6 : i32
  %k0_3_1 = arith.constant 7 : i32
  %k0_4_0 = arith.constant 8 : i32
  %k0_4_1 = arith.constant 9 : i32
  %k0_5_0 = arith.constant 10 : i32
  %k0_5_1 = arith.constant 11 : i32
  %k0_6_0 = arith.constant 12 : i32
  %k0_6_1 = arith.constant 13 : i32
  %k0_7_0 = arith.constant 14 : i32
  %k0_7_1 = arith.constant 15 : i32
  %k0_8_0 = arith.constant 16 : i32
  %k0_8_1 = arith.constant 17 : i32
  %k0_9_0 = arith.constant 18 : i32
  %k0_9_1 = arith.constant 19 : i32
  %k0_10_0 = arith.constant 20 : i32
  %k0_10_1 = arith.constant 21 : i32
  %k0_11_0 = arith.constant 22 : i32
  %k0_11_1 = arith.constant 23 : i32
  %k0_12_0 = arith.constant 24 : i32
  %k0_12_1 = arith.constant 25 : i32
  %k0_13_0 = arith.constant 26 : i32
  %k0_13_1 = arith.constant 27 : i32
  %k1_0_0 = arith.constant 28 : i32
  %k1_0_1 = arith.constant 29 : i32
  %k1_1_0 = arith.constant 30 : i32
  %k1_1_1 = arith.constant 31 : i32
  %k1_2_0 = arith.constant 32 : i32
  %k1_2_1 = arith.constant 33 : i32
  %k1_3_0 = arith.constant 34 : i32
  %k1_3_1 = arith.constant 35 : i32
  %k1_4_0 = arith.constant 36 : i32
  %k1_4_1 = arith.constant 37 : i32
  %k1_5_0 = arith.constant 38 : i32
  %k1_5_1 = arith.constant 39 : i32
  %k1_6_0 = arith.constant 40 : i32
  %k1_6_1 = arith.constant 41 : i32
  %k1_7_0 = arith.constant 42 : i32
  %k1_7_1 = arith.constant 43 : i32
  %k1_8_0 = arith.constant 44 : i32
  %k1_8_1 = arith.constant 45 : i32
  %k1_9_0 = arith.constant 46 : i32
  %k1_9_1 = arith.constant 47 : i32
  %k1_10_0 = arith.constant 48 : i32
  %k1_10_1 = arith.constant 49 : i32
  %k1_11_0 = arith.constant 50 : i32
  %k1_11_1 = arith.constant 51 : i32
  %k1_12_0 = arith.constant 52 : i32
  %k1_12_1 = arith.constant 53 : i32
  %k1_13_0 = arith.constant 54 : i32
  %k1_13_1 = arith.constant 55 : i32
  cf.cond_br %c, ^h0_0, ^h1_0
^h0_0:
  %t0_0 = call @flip() : () -> i1
  cf.cond_br %t0_0, ^a0_0_0, ^a0_0_1
^a0_0_0:
  call @emit0(%k0_0_0) : (i32) -> ()
  cf.br ^h0_1
^a0_0_1:
  call @emit1(%k0_0_1) : (i32) -> ()
  cf.br ^h0_1
^h0_1:
  %t0_1 = call @flip() : () -> i1
  cf.cond_br %t0_1, ^a0_1_0, ^a0_1_1
^a0_1_0:
  call @emit0(%k0_1_0) : (i32) -> ()
  cf.br ^h0_2
^a0_1_1:
  call @emit1(%k0_1_1) : (i32) -> ()
  cf.br ^h0_2
^h0_2:
  %t0_2 = call @flip() : () -> i1
  cf.cond_br %t0_2, ^a0_2_0, ^a0_2_1
^a0_2_0:
  call @emit0(%k0_2_0) : (i32) -> ()
  cf.br ^h0_3
^a0_2_1:
  call @emit1(%k0_2_1) : (i32) -> ()
  cf.br ^h0_3
^h0_3:
  %t0_3 = call @flip() : () -> i1
  cf.cond_br %t0_3, ^a0_3_0, ^a0_3_1
^a0_3_0:
  call @emit0(%k0_3_0) : (i32) -> ()
  cf.br ^h0_4
^a0_3_1:
  call @emit1(%k0_3_1) : (i32) -> ()
  cf.br ^h0_4
^h0_4:
  %t0_4 = call @flip() : () -> i1
  cf.cond_br %t0_4, ^a0_4_0, ^a0_4_1
^a0_4_0:
  call @emit0(%k0_4_0) : (i32) -> ()
  cf.br ^h0_5
^a0_4_1:
  call @emit1(%k0_4_1) : (i32) -> ()
  cf.br ^h0_5
^h0_5:
  %t0_5 = call @flip() : () -> i1
  cf.cond_br %t0_5, ^a0_5_0, ^a0_5_1
^a0_5_0:
  call @emit0(%k0_5_0) : (i32) -> ()
  cf.br ^h0_6
^a0_5_1:
  call @emit1(%k0_5_1) : (i32) -> ()
  cf.br ^h0_6
^h0_6:
  %t0_6 = call @flip() : () -> i1
  cf.cond_br %t0_6, ^a0_6_0, ^a0_6_1
^a0_6_0:
  call @emit0(%k0_6_0) : (i32) -> ()
  cf.br ^h0_7
^a0_6_1:
  call @emit1(%k0_6_1) : (i32) -> ()
  cf.br ^h0_7
^h0_7:
  %t0_7 = call @flip() : () -> i1
  cf.cond_br %t0_7, ^a0_7_0, ^a0_7_1
^a0_7_0:
  call @emit0(%k0_7_0) : (i32) -> ()
  cf.br ^h0_8
^a0_7_1:
  call @emit1(%k0_7_1) : (i32) -> ()
  cf.br ^h0_8
^h0_8:
  %t0_8 = call @flip() : () -> i1
  cf.cond_br %t0_8, ^a0_8_0, ^a0_8_1
^a0_8_0:
  call @emit0(%k0_8_0) : (i32) -> ()
  cf.br ^h0_9
^a0_8_1:
  call @emit1(%k0_8_1) : (i32) -> ()
  cf.br ^h0_9
^h0_9:
  %t0_9 = call @flip() : () -> i1
  cf.cond_br %t0_9, ^a0_9_0, ^a0_9_1
^a0_9_0:
  call @emit0(%k0_9_0) : (i32) -> ()
  cf.br ^h0_10
^a0_9_1:
  call @emit1(%k0_9_1) : (i32) -> ()
  cf.br ^h0_10
^h0_10:
  %t0_10 = call @flip() : () -> i1
  cf.cond_br %t0_10, ^a0_10_0, ^a0_10_1
^a0_10_0:
  call @emit0(%k0_10_0) : (i32) -> ()
  cf.br ^h0_11
^a0_10_1:
  call @emit1(%k0_10_1) : (i32) -> ()
  cf.br ^h0_11
^h0_11:
  %t0_11 = call @flip() : () -> i1
  cf.cond_br %t0_11, ^a0_11_0, ^a0_11_1
^a0_11_0:
  call @emit0(%k0_11_0) : (i32) -> ()
  cf.br ^h0_12
^a0_11_1:
  call @emit1(%k0_11_1) : (i32) -> ()
  cf.br ^h0_12
^h0_12:
  %t0_12 = call @flip() : () -> i1
  cf.cond_br %t0_12, ^a0_12_0, ^a0_12_1
^a0_12_0:
  call @emit0(%k0_12_0) : (i32) -> ()
  cf.br ^h0_13
^a0_12_1:
  call @emit1(%k0_12_1) : (i32) -> ()
  cf.br ^h0_13
^h0_13:
  %t0_13 = call @flip() : () -> i1
  cf.cond_br %t0_13, ^a0_13_0, ^a0_13_1
^a0_13_0:
  call @emit0(%k0_13_0) : (i32) -> ()
  cf.br ^end
^a0_13_1:
  call @emit1(%k0_13_1) : (i32) -> ()
  cf.br ^end
^h1_0:
  %t1_0 = call @flip() : () -> i1
  cf.cond_br %t1_0, ^a1_0_0, ^a1_0_1
^a1_0_0:
  call @emit0(%k1_0_0) : (i32) -> ()
  cf.br ^h1_1
^a1_0_1:
  call @emit1(%k1_0_1) : (i32) -> ()
  cf.br ^h1_1
^h1_1:
  %t1_1 = call @flip() : () -> i1
  cf.cond_br %t1_1, ^a1_1_0, ^a1_1_1
^a1_1_0:
  call @emit0(%k1_1_0) : (i32) -> ()
  cf.br ^h1_2
^a1_1_1:
  call @emit1(%k1_1_1) : (i32) -> ()
  cf.br ^h1_2
^h1_2:
  %t1_2 = call @flip() : () -> i1
  cf.cond_br %t1_2, ^a1_2_0, ^a1_2_1
^a1_2_0:
  call @emit0(%k1_2_0) : (i32) -> ()
  cf.br ^h1_3
^a1_2_1:
  call @emit1(%k1_2_1) : (i32) -> ()
  cf.br ^h1_3
^h1_3:
  %t1_3 = call @flip() : () -> i1
  cf.cond_br %t1_3, ^a1_3_0, ^a1_3_1
^a1_3_0:
  call @emit0(%k1_3_0) : (i32) -> ()
  cf.br ^h1_4
^a1_3_1:
  call @emit1(%k1_3_1) : (i32) -> ()
  cf.br ^h1_4
^h1_4:
  %t1_4 = call @flip() : () -> i1
  cf.cond_br %t1_4, ^a1_4_0, ^a1_4_1
^a1_4_0:
  call @emit0(%k1_4_0) : (i32) -> ()
  cf.br ^h1_5
^a1_4_1:
  call @emit1(%k1_4_1) : (i32) -> ()
  cf.br ^h1_5
^h1_5:
  %t1_5 = call @flip() : () -> i1
  cf.cond_br %t1_5, ^a1_5_0, ^a1_5_1
^a1_5_0:
  call @emit0(%k1_5_0) : (i32) -> ()
  cf.br ^h1_6
^a1_5_1:
  call @emit1(%k1_5_1) : (i32) -> ()
  cf.br ^h1_6
^h1_6:
  %t1_6 = call @flip() : () -> i1
  cf.cond_br %t1_6, ^a1_6_0, ^a1_6_1
^a1_6_0:
  call @emit0(%k1_6_0) : (i32) -> ()
  cf.br ^h1_7
^a1_6_1:
  call @emit1(%k1_6_1) : (i32) -> ()
  cf.br ^h1_7
^h1_7:
  %t1_7 = call @flip() : () -> i1
  cf.cond_br %t1_7, ^a1_7_0, ^a1_7_1
^a1_7_0:
  call @emit0(%k1_7_0) : (i32) -> ()
  cf.br ^h1_8
^a1_7_1:
  call @emit1(%k1_7_1) : (i32) -> ()
  cf.br ^h1_8
^h1_8:
  %t1_8 = call @flip() : () -> i1
  cf.cond_br %t1_8, ^a1_8_0, ^a1_8_1
^a1_8_0:
  call @emit0(%k1_8_0) : (i32) -> ()
  cf.br ^h1_9
^a1_8_1:
  call @emit1(%k1_8_1) : (i32) -> ()
  cf.br ^h1_9
^h1_9:
  %t1_9 = call @flip() : () -> i1
  cf.cond_br %t1_9, ^a1_9_0, ^a1_9_1
^a1_9_0:
  call @emit0(%k1_9_0) : (i32) -> ()
  cf.br ^h1_10
^a1_9_1:
  call @emit1(%k1_9_1) : (i32) -> ()
  cf.br ^h1_10
^h1_10:
  %t1_10 = call @flip() : () -> i1
  cf.cond_br %t1_10, ^a1_10_0, ^a1_10_1
^a1_10_0:
  call @emit0(%k1_10_0) : (i32) -> ()
  cf.br ^h1_11
^a1_10_1:
  call @emit1(%k1_10_1) : (i32) -> ()
  cf.br ^h1_11
^h1_11:
  %t1_11 = call @flip() : () -> i1
  cf.cond_br %t1_11, ^a1_11_0, ^a1_11_1
^a1_11_0:
  call @emit0(%k1_11_0) : (i32) -> ()
  cf.br ^h1_12
^a1_11_1:
  call @emit1(%k1_11_1) : (i32) -> ()
  cf.br ^h1_12
^h1_12:
  %t1_12 = call @flip() : () -> i1
  cf.cond_br %t1_12, ^a1_12_0, ^a1_12_1
^a1_12_0:
  call @emit0(%k1_12_0) : (i32) -> ()
  cf.br ^h1_13
^a1_12_1:
  call @emit1(%k1_12_1) : (i32) -> ()
  cf.br ^h1_13
^h1_13:
  %t1_13 = call @flip() : () -> i1
  cf.cond_br %t1_13, ^a1_13_0, ^a1_13_1
^a1_13_0:
  call @emit0(%k1_13_0) : (i32) -> ()
  cf.br ^end
^a1_13_1:
  call @emit1(%k1_13_1) : (i32) -> ()
  cf.br ^end
^end:
  return
}

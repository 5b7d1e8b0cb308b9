func.func @constants_gather(%x: index) -> (index, index, index, index, index, index, index, index, index) {
  %six = index.constant 6
  %three = index.constant 3
  %add1 = index.add %x, %six
  %add2 = index.add %add1, %three
  %mul1 = index.mul %x, %six
  %mul2 = index.mul %mul1, %three
  %and1 = index.and %x, %six
  %and2 = index.and %and1, %three
  %or1 = index.or %x, %six
  %or2 = index.or %or1, %three
  %xor1 = index.xor %x, %six
  %xor2 = index.xor %xor1, %three
  %maxs1 = index.maxs %x, %six
  %maxs2 = index.maxs %maxs1, %three
  %maxu1 = index.maxu %x, %six
  %maxu2 = index.maxu %maxu1, %three
  %mins1 = index.mins %x, %six
  %mins2 = index.mins %mins1, %three
  %minu1 = index.minu %x, %six
  %minu2 = index.minu %minu1, %three
  return %add2, %mul2, %and2, %or2, %xor2, %maxs2, %maxu2, %mins2, %minu2 : index, index, index, index, index, index, index, index, index
}

func.func @comparisons(%x: index, %y: index) -> (i1, i1) {
  %zero = index.constant 0
  %0 = index.sub %x, %y
  %1 = index.cmp eq(%0, %zero)
  %2 = index.cmp sle(%x, %x)
  return %1, %2 : i1, i1
}

func.func @only_what_holds_at_32_and_64_bits_folds() -> (index, index) {
  %large = index.constant 4294967296
  %two = index.constant 2
  %0 = index.add %large, %two
  %1 = index.divu %large, %two
  return %0, %1 : index, index
}

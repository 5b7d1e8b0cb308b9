func.func @constants_gather(%x: index) -> (index, index) {
  %two = index.constant 2
  %three = index.constant 3
  %0 = index.add %x, %two
  %1 = index.add %0, %three
  %2 = index.maxs %x, %two
  %3 = index.maxs %2, %three
  return %1, %3 : index, index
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

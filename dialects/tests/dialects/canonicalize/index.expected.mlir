module {
  func.func @constants_gather(%arg0: index) -> (index, index, index, index, index, index, index, index, index) {
    %idx5 = index.constant 5
    %idx7 = index.constant 7
    %idx2 = index.constant 2
    %idx18 = index.constant 18
    %idx9 = index.constant 9
    %idx6 = index.constant 6
    %idx3 = index.constant 3
    %0 = index.add %arg0, %idx9
    %1 = index.mul %arg0, %idx18
    %2 = index.and %arg0, %idx2
    %3 = index.or %arg0, %idx7
    %4 = index.xor %arg0, %idx5
    %5 = index.maxs %arg0, %idx6
    %6 = index.maxu %arg0, %idx6
    %7 = index.mins %arg0, %idx3
    %8 = index.minu %arg0, %idx3
    return %0, %1, %2, %3, %4, %5, %6, %7, %8 : index, index, index, index, index, index, index, index, index
  }
  func.func @comparisons(%arg0: index, %arg1: index) -> (i1, i1) {
    %true = index.bool.constant true
    %0 = index.cmp eq(%arg0, %arg1)
    return %0, %true : i1, i1
  }
  func.func @only_what_holds_at_32_and_64_bits_folds() -> (index, index) {
    %idx4294967296 = index.constant 4294967296
    %idx2 = index.constant 2
    %idx4294967298 = index.constant 4294967298
    %0 = index.divu %idx4294967296, %idx2
    return %idx4294967298, %0 : index, index
  }
}

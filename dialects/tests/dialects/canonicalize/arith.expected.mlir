module {
  %c1_i32 = arith.constant 1 : i32
  func.func @identities(%arg0: i32, %arg1: i32) -> (i32, i32, i32, i32, i32, i32, i32) {
    %c0_i32 = arith.constant 0 : i32
    %3 = arith.subi %c0_i32, %arg1 : i32
    %4 = arith.subi %arg0, %arg1 : i32
    %5 = arith.muli %arg0, %arg1 overflow<nsw> : i32
    %6 = arith.divui %5, %arg1 : i32
    return %arg1, %arg0, %3, %c0_i32, %4, %arg0, %6 : i32, i32, i32, i32, i32, i32, i32
  }
  func.func @reassociation(%arg0: i8) -> (i8, i8, i8, i8, i8, i8) {
    %c9_i8 = arith.constant 9 : i8
    %c-97_i8 = arith.constant -97 : i8
    %c-56_i8 = arith.constant -56 : i8
    %c103_i8 = arith.constant 103 : i8
    %3 = arith.addi %arg0, %c103_i8 overflow<nsw> : i8
    %4 = arith.addi %arg0, %c-56_i8 overflow<nuw> : i8
    %5 = arith.subi %c-97_i8, %arg0 : i8
    %6 = arith.subi %arg0, %c103_i8 : i8
    %7 = arith.addi %arg0, %c-97_i8 : i8
    %8 = arith.muli %arg0, %c9_i8 overflow<nsw> : i8
    return %3, %4, %5, %6, %7, %8 : i8, i8, i8, i8, i8, i8
  }
  func.func @casts(%arg0: i8, %arg1: i8, %arg2: index) -> (i32, i32, i32, i1, i64, i16, i8, i8, index) {
    %3 = arith.andi %arg0, %arg1 : i8
    %4 = arith.extui %3 : i8 to i32
    %5 = arith.ori %arg0, %arg1 : i8
    %6 = arith.extui %5 : i8 to i32
    %7 = arith.xori %arg0, %arg1 : i8
    %8 = arith.extui %7 : i8 to i32
    %9 = arith.cmpi eq, %arg0, %arg1 : i8
    %10 = arith.extui %arg0 : i8 to i64
    %11 = arith.extui %arg0 : i8 to i16
    %12 = arith.index_cast %arg2 : index to i8
    %13 = arith.index_cast %12 : i8 to index
    return %4, %6, %8, %9, %10, %11, %arg0, %arg1, %13 : i32, i32, i32, i1, i64, i16, i8, i8, index
  }
  func.func @extended(%arg0: i32, %arg1: i32) -> (i32, i32, i32, i32) {
    %c0_i32 = arith.constant 0 : i32
    %3 = arith.addi %arg0, %arg1 : i32
    %4 = arith.muli %arg0, %arg0 : i32
    %5 = arith.muli %arg1, %arg1 : i32
    %6 = arith.cmpi slt, %arg0, %c0_i32 : i32
    %7 = arith.extsi %6 : i1 to i32
    return %3, %4, %5, %7 : i32, i32, i32, i32
  }
  func.func @choices(%arg0: i1, %arg1: i32, %arg2: i32) -> (i32, i32, i32, i32, i1, i1) {
    %c1_i32_0 = arith.constant 1 : i32
    %3 = arith.select %arg0, %arg2, %arg1 : i32
    %4 = arith.select %arg0, %arg2, %c1_i32_0 : i32
    %5 = arith.extui %arg0 : i1 to i32
    %6 = arith.cmpi sle, %arg1, %c1_i32_0 : i32
    return %3, %4, %5, %arg2, %6, %arg0 : i32, i32, i32, i32, i1, i1
  }
  func.func @floats(%arg0: f32, %arg1: f32) -> (f32, f32, f32, f32, f32, f32) {
    %cst = arith.constant 0.000000e+00 : f32
    %3 = arith.addf %arg0, %cst : f32
    %4 = arith.mulf %arg0, %cst fastmath<nsz> : f32
    %5 = arith.mulf %arg0, %arg1 : f32
    %6 = arith.divf %arg0, %arg1 : f32
    return %3, %arg0, %4, %cst, %5, %6 : f32, f32, f32, f32, f32, f32
  }
  func.func @formats() -> (f8E5M2, f8E5M2, f80, tf32) {
    %cst = arith.constant 3.000000e+00 : tf32
    %cst_0 = arith.constant 1.500000e+00 : f80
    %cst_1 = arith.constant 5.734400e+04 : f8E5M2
    %cst_2 = arith.constant 2.000000e+00 : f8E5M2
    %3 = arith.mulf %cst_1, %cst_1 : f8E5M2
    return %cst_2, %3, %cst_0, %cst : f8E5M2, f8E5M2, f80, tf32
  }
  func.func @elements(%arg0: vector<2xi8>, %arg1: tensor<?xi8>) -> (vector<2xi8>, vector<2xi8>, vector<2xi8>, vector<2xi1>, vector<2xf32>, vector<2xi8>, tensor<?xi8>) {
    %cst = arith.constant dense<1.000000e+02> : vector<2xf32>
    %cst_0 = arith.constant dense<[false, true]> : vector<2xi1>
    %cst_1 = arith.constant dense<0> : vector<2xi8>
    %cst_2 = arith.constant dense<100> : vector<2xi8>
    %cst_3 = arith.constant dense<[0, 100]> : vector<2xi8>
    %3 = ub.poison : vector<2xi8>
    %cst_4 = arith.constant dense<[100, -56]> : vector<2xi8>
    %4 = arith.divsi %cst_2, %cst_3 : vector<2xi8>
    %5 = arith.subi %arg1, %arg1 : tensor<?xi8>
    return %cst_4, %4, %cst_1, %cst_0, %cst, %3, %5 : vector<2xi8>, vector<2xi8>, vector<2xi8>, vector<2xi1>, vector<2xf32>, vector<2xi8>, tensor<?xi8>
  }
  %0 = arith.addi %0, %c1_i32 : i32
  %1 = arith.addi %0, %c1_i32 : i32
  %2 = arith.andi %2, %2 : i32
  "t.use"(%1, %2) : (i32, i32) -> ()
  func.func @integer_compared_as_float(%arg0: i8) -> (i1, i1) {
    %true = arith.constant true
    %c2_i8 = arith.constant 2 : i8
    %3 = arith.cmpi sle, %arg0, %c2_i8 : i8
    return %3, %true : i1, i1
  }
}

func.func @identities(%a: i32, %b: i32) -> (i32, i32, i32, i32, i32, i32, i32) {
  %ones = arith.constant -1 : i32
  %sum = arith.addi %a, %b : i32
  %0 = arith.subi %sum, %a : i32
  %difference = arith.subi %a, %b : i32
  %1 = arith.addi %b, %difference : i32
  %2 = arith.subi %difference, %a : i32
  %flipped = arith.xori %a, %ones : i32
  %3 = arith.andi %flipped, %a : i32
  %negated = arith.muli %b, %ones : i32
  %4 = arith.addi %negated, %a : i32
  %exact = arith.muli %a, %b overflow<nsw> : i32
  %5 = arith.divsi %exact, %b : i32
  %6 = arith.divui %exact, %b : i32
  return %0, %1, %2, %3, %4, %5, %6 : i32, i32, i32, i32, i32, i32, i32
}

// A flag stays only if both ops have it and the constants do not break it by themselves.
func.func @reassociation(%x: i8) -> (i8, i8, i8, i8, i8, i8) {
  %c3 = arith.constant 3 : i8
  %c100 = arith.constant 100 : i8
  %a = arith.addi %x, %c100 overflow<nsw, nuw> : i8
  %0 = arith.addi %c3, %a overflow<nsw> : i8
  %1 = arith.addi %a, %c100 overflow<nsw, nuw> : i8
  %2 = arith.subi %c3, %a : i8
  %b = arith.subi %x, %c3 : i8
  %3 = arith.subi %b, %c100 : i8
  %c = arith.subi %c100, %x : i8
  %4 = arith.subi %c3, %c : i8
  %d = arith.muli %x, %c3 overflow<nsw> : i8
  %5 = arith.muli %d, %c3 overflow<nsw> : i8
  return %0, %1, %2, %3, %4, %5 : i8, i8, i8, i8, i8, i8
}

func.func @casts(%a: i8, %b: i8, %i: index) -> (i32, i32, i32, i1, i64, i16, i8, i8, index) {
  %wa = arith.extui %a : i8 to i32
  %wb = arith.extui %b : i8 to i32
  %0 = arith.andi %wa, %wb : i32
  %1 = arith.ori %wa, %wb : i32
  %2 = arith.xori %wa, %wb : i32
  %3 = arith.cmpi eq, %wa, %wb : i32
  %4 = arith.extsi %wa : i32 to i64
  %5 = arith.trunci %wa : i32 to i16
  %6 = arith.trunci %wa : i32 to i8
  %index = arith.index_cast %b : i8 to index
  %7 = arith.index_cast %index : index to i8
  %lossy = arith.index_cast %i : index to i8
  %8 = arith.index_cast %lossy : i8 to index
  return %0, %1, %2, %3, %4, %5, %6, %7, %8 : i32, i32, i32, i1, i64, i16, i8, i8, index
}

func.func @extended(%a: i32, %b: i32) -> (i32, i32, i32, i32) {
  %one = arith.constant 1 : i32
  %0, %carry = arith.addui_extended %a, %b : i32, i1
  %1, %high = arith.mului_extended %a, %a : i32
  %2, %signed_high = arith.mulsi_extended %b, %b : i32
  %low, %3 = arith.mulsi_extended %a, %one : i32
  return %0, %1, %2, %3 : i32, i32, i32, i32
}

func.func @choices(%c: i1, %a: i32, %b: i32) -> (i32, i32, i32, i32, i1, i1) {
  %true = arith.constant true
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %not = arith.xori %c, %true : i1
  %0 = arith.select %not, %a, %b : i32
  %1 = arith.select %c, %0, %one : i32
  %2 = arith.select %c, %one, %zero : i32
  %equal = arith.cmpi eq, %a, %b : i32
  %3 = arith.select %equal, %a, %b : i32
  %less = arith.cmpi slt, %one, %a : i32
  %4 = arith.xori %less, %true : i1
  %5 = arith.cmpi ne, %2, %zero : i32
  return %0, %1, %2, %3, %4, %5 : i32, i32, i32, i32, i1, i1
}

// Adding +0 turns -0 into +0, and 0 times infinity is NaN.
func.func @floats(%a: f32, %b: f32) -> (f32, f32, f32, f32, f32, f32) {
  %zero = arith.constant 0.0 : f32
  %0 = arith.addf %a, %zero : f32
  %1 = arith.addf %a, %zero fastmath<nsz> : f32
  %2 = arith.mulf %a, %zero fastmath<nsz> : f32
  %3 = arith.mulf %a, %zero fastmath<nnan,nsz> : f32
  %na = arith.negf %a : f32
  %nb = arith.negf %b : f32
  %4 = arith.mulf %na, %nb : f32
  %5 = arith.divf %na, %nb : f32
  return %0, %1, %2, %3, %4, %5 : f32, f32, f32, f32, f32, f32
}

func.func @formats() -> (f8E5M2, f8E5M2, f80, tf32) {
  %small = arith.constant 1.5 : f8E5M2
  %huge = arith.constant 57344.0 : f8E5M2
  %0 = arith.mulf %small, %small : f8E5M2
  %1 = arith.mulf %huge, %huge : f8E5M2
  %2 = arith.extf %small : f8E5M2 to f80
  %three = arith.constant 3 : i32
  %3 = arith.sitofp %three : i32 to tf32
  return %0, %1, %2, %3 : f8E5M2, f8E5M2, f80, tf32
}

func.func @elements(%x: vector<2xi8>, %t: tensor<?xi8>) -> (vector<2xi8>, vector<2xi8>, vector<2xi8>, vector<2xi1>, vector<2xf32>, vector<2xi8>, tensor<?xi8>) {
  %splat = arith.constant dense<100> : vector<2xi8>
  %list = arith.constant dense<[0, 100]> : vector<2xi8>
  %poison = ub.poison : vector<2xi8>
  %0 = arith.addi %splat, %list : vector<2xi8>
  %1 = arith.divsi %splat, %list : vector<2xi8>
  %2 = arith.xori %x, %x : vector<2xi8>
  %3 = arith.cmpi eq, %splat, %list : vector<2xi8>
  %4 = arith.sitofp %splat : vector<2xi8> to vector<2xf32>
  %5 = arith.muli %x, %poison : vector<2xi8>
  %6 = arith.subi %t, %t : tensor<?xi8>
  return %0, %1, %2, %3, %4, %5, %6 : vector<2xi8>, vector<2xi8>, vector<2xi8>, vector<2xi1>, vector<2xf32>, vector<2xi8>, tensor<?xi8>
}

// In a graph region an op may be its own operand.
%k = arith.constant 1 : i32
%loop = arith.addi %loop, %k : i32
%after = arith.addi %loop, %k : i32
%same = arith.andi %same, %same : i32
"t.use"(%after, %same) : (i32, i32) -> ()

func.func @integer_compared_as_float(%x: i8) -> (i1, i1) {
  %f = arith.sitofp %x : i8 to f32
  %near = arith.constant 2.5 : f32
  %far = arith.constant 300.0 : f32
  %a = arith.cmpf olt, %f, %near : f32
  %b = arith.cmpf olt, %f, %far : f32
  return %a, %b : i1, i1
}

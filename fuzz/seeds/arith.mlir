func.func @f(%a: i32, %x: f32, %v: vector<2xi8>) -> (i32, i1, f64, vector<2xi8>, index) {
  %c0 = arith.constant 0 : i32
  %c7 = arith.constant -7 : i32
  %f = arith.constant 1.5 : f32
  %k = arith.constant dense<[1, -128]> : vector<2xi8>
  %0 = arith.addi %a, %c7 overflow<nsw> : i32
  %1 = arith.subi %0, %c0 : i32
  %2 = arith.ceildivsi %1, %c7 : i32
  %3 = arith.shli %c7, %c0 : i32
  %4:2 = arith.mulsi_extended %2, %3 : i32
  %5:2 = arith.addui_extended %4#1, %c7 : i32, i1
  %6 = arith.cmpi ult, %5#0, %c0 : i32
  %7 = arith.mulf %x, %f fastmath<fast> : f32
  %8 = arith.extf %7 : f32 to f64
  %9 = arith.fptosi %f : f32 to i32
  %10 = arith.select %6, %9, %a : i32
  %11 = arith.divsi %k, %k : vector<2xi8>
  %12 = arith.xori %11, %v : vector<2xi8>
  %13 = arith.index_cast %c7 : i32 to index
  %14 = arith.bitcast %f : f32 to i32
  %15 = arith.floordivsi %10, %14 : i32
  return %15, %5#1, %8, %12, %13 : i32, i1, f64, vector<2xi8>, index
}

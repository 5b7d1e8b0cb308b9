module {
  func.func @constants() {
    %c0 = arith.constant 0 : index
    %c0_0 = arith.constant 0 : index
    %c-1_i8 = arith.constant -1 : i8
    %true = arith.constant true
    %false = arith.constant false
    %c170141183460469231731687303715884105727_i128 = arith.constant 170141183460469231731687303715884105727 : i128
    %cst = arith.constant {note} 1.500000e+00 : f32
    %cst_1 = arith.constant 0x7FC00000 : f32
    %cst_2 = arith.constant dense<1> : vector<2xi32>
    %cst_3 = arith.constant dense<[1.000000e+00, 2.000000e+00]> : tensor<2xf16>
    %cst_4 = arith.constant dense<false> : vector<[4]xi1>
    return
  }
  func.func @integers(%arg0: i32, %arg1: index, %arg2: vector<4xi8>, %arg3: tensor<?xi64>) {
    %0 = arith.addi %arg0, %arg0 : i32
    %1 = arith.subi %arg0, %arg0 : i32
    %2 = arith.muli %arg0, %arg0 : i32
    %3 = arith.shli %arg0, %arg0 : i32
    %4 = arith.andi %arg0, %arg0 : i32
    %5 = arith.ori %arg0, %arg0 : i32
    %6 = arith.xori %arg0, %arg0 : i32
    %7 = arith.maxsi %arg0, %arg0 : i32
    %8 = arith.maxui %arg0, %arg0 : i32
    %9 = arith.minsi %arg0, %arg0 : i32
    %10 = arith.minui %arg0, %arg0 : i32
    %11 = arith.ceildivsi %arg0, %arg0 : i32
    %12 = arith.ceildivui %arg0, %arg0 : i32
    %13 = arith.floordivsi %arg0, %arg0 : i32
    %14 = arith.remsi %arg0, %arg0 : i32
    %15 = arith.remui %arg0, %arg0 : i32
    %16 = arith.divsi %arg0, %arg0 : i32
    %17 = arith.divui %arg0, %arg0 : i32
    %18 = arith.shrsi %arg0, %arg0 : i32
    %19 = arith.shrui %arg0, %arg0 : i32
    %low, %high = arith.mulsi_extended %arg0, %arg0 : i32
    %low_0, %high_1 = arith.mului_extended %arg0, %arg0 : i32
    %20 = arith.addi %arg1, %arg1 overflow<nsw, nuw> {note} : index
    %21 = arith.shli %arg2, %arg2 overflow<nuw> : vector<4xi8>
    %22 = arith.divsi %arg3, %arg3 exact : tensor<?xi64>
    %sum, %overflow = arith.addui_extended %arg2, %arg2 : vector<4xi8>, vector<4xi1>
    %23 = arith.cmpi eq, %arg0, %arg0 : i32
    %24 = arith.cmpi ne, %arg0, %arg0 : i32
    %25 = arith.cmpi slt, %arg0, %arg0 : i32
    %26 = arith.cmpi sle, %arg0, %arg0 : i32
    %27 = arith.cmpi sgt, %arg0, %arg0 : i32
    %28 = arith.cmpi sge, %arg0, %arg0 : i32
    %29 = arith.cmpi ult, %arg0, %arg0 : i32
    %30 = arith.cmpi ule, %arg0, %arg0 : i32
    %31 = arith.cmpi ugt, %arg0, %arg0 : i32
    %32 = arith.cmpi uge, %arg0, %arg0 : i32
    return
  }
  func.func @floats(%arg0: f32, %arg1: vector<4xf64>) {
    %0 = arith.addf %arg0, %arg0 : f32
    %1 = arith.subf %arg0, %arg0 : f32
    %2 = arith.mulf %arg0, %arg0 : f32
    %3 = arith.divf %arg0, %arg0 : f32
    %4 = arith.remf %arg0, %arg0 : f32
    %5 = arith.maximumf %arg0, %arg0 : f32
    %6 = arith.minimumf %arg0, %arg0 : f32
    %7 = arith.maxnumf %arg0, %arg0 : f32
    %8 = arith.minnumf %arg0, %arg0 : f32
    %9 = arith.addf %arg1, %arg1 fastmath<nnan,contract> : vector<4xf64>
    %10 = arith.negf %arg0 fastmath<fast> : f32
    %11 = arith.cmpf false, %arg1, %arg1 : vector<4xf64>
    %12 = arith.cmpf oeq, %arg1, %arg1 : vector<4xf64>
    %13 = arith.cmpf ogt, %arg1, %arg1 : vector<4xf64>
    %14 = arith.cmpf oge, %arg1, %arg1 : vector<4xf64>
    %15 = arith.cmpf olt, %arg1, %arg1 : vector<4xf64>
    %16 = arith.cmpf ole, %arg1, %arg1 : vector<4xf64>
    %17 = arith.cmpf one, %arg1, %arg1 : vector<4xf64>
    %18 = arith.cmpf ord, %arg1, %arg1 : vector<4xf64>
    %19 = arith.cmpf ueq, %arg1, %arg1 : vector<4xf64>
    %20 = arith.cmpf ugt, %arg1, %arg1 : vector<4xf64>
    %21 = arith.cmpf uge, %arg1, %arg1 : vector<4xf64>
    %22 = arith.cmpf ult, %arg1, %arg1 : vector<4xf64>
    %23 = arith.cmpf ule, %arg1, %arg1 : vector<4xf64>
    %24 = arith.cmpf une, %arg1, %arg1 : vector<4xf64>
    %25 = arith.cmpf uno, %arg1, %arg1 : vector<4xf64>
    %26 = arith.cmpf true, %arg1, %arg1 : vector<4xf64>
    return
  }
  func.func @casts(%arg0: i32, %arg1: f32, %arg2: index, %arg3: memref<?xindex>, %arg4: f8E8M0FNU) {
    %0 = arith.extsi %arg0 : i32 to i64
    %1 = arith.extui %arg0 : i32 to i33
    %2 = arith.trunci %arg0 overflow<nsw> : i32 to i1
    %3 = arith.sitofp %arg0 : i32 to f16
    %4 = arith.uitofp %arg0 : i32 to f64
    %5 = arith.fptosi %arg1 : f32 to i8
    %6 = arith.fptoui %arg1 : f32 to i64
    %7 = arith.index_cast %arg2 : index to i32
    %8 = arith.index_castui %arg3 : memref<?xindex> to memref<?xi64>
    %9 = arith.bitcast %arg1 : f32 to i32
    %10 = arith.extf %arg1 : f32 to f64
    %11 = arith.extf %arg1 fastmath<none> : f32 to f80
    %12 = arith.truncf %arg1 : f32 to bf16
    %13 = arith.truncf %arg1 toward_zero fastmath<nsz> : f32 to f16
    %14 = arith.scaling_extf %arg1, %arg4 : f32, f8E8M0FNU to f64
    %15 = arith.scaling_truncf %arg1, %arg4 upward : f32, f8E8M0FNU to f4E2M1FN
    return
  }
  func.func @selects(%arg0: i1, %arg1: vector<2xi1>, %arg2: vector<2xf32>, %arg3: tuple<i32>) {
    %0 = arith.select %arg0, %arg3, %arg3 {note} : tuple<i32>
    %1 = arith.select %arg0, %arg2, %arg2 : vector<2xf32>
    %2 = arith.select %arg1, %arg2, %arg2 : vector<2xi1>, vector<2xf32>
    return
  }
}

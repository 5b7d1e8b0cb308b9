llvm.func @integers(%a: i32, %b: i32, %p: !llvm.ptr) -> i64 {
  %0 = llvm.sub %a, %b overflow<nuw> : i32
  %1 = llvm.mul %0, %b overflow<nsw> : i32
  %2 = llvm.shl %1, %b : i32
  %3 = llvm.sdiv exact %2, %b : i32
  %4 = llvm.urem %3, %b : i32
  %5 = llvm.or disjoint %4, %b : i32
  %6 = llvm.icmp "ule" %5, %a : i32
  %7 = llvm.select %6, %5, %a : i1, i32
  %8 = llvm.trunc %7 overflow<nsw> : i32 to i8
  %9 = llvm.zext nneg %8 : i8 to i64
  %10 = llvm.getelementptr nusw|nuw %p[%9, 1] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.struct<(i8, i32)>
  %11 = llvm.ptrtoint %10 : !llvm.ptr to i64
  llvm.return %11 : i64
}
llvm.func spir_funccc @floats(%a: f32, %pair: !llvm.struct<(f32, array<2 x i1>)>) -> !llvm.struct<(f32, array<2 x i1>)> {
  %0 = llvm.mlir.constant(0x7F800001 : f32) : f32
  %1 = llvm.fadd %a, %0 {fastmathFlags = #llvm.fastmath<nnan, reassoc>} : f32
  %2 = llvm.fneg %1 {fastmathFlags = #llvm.fastmath<fast>} : f32
  %3 = llvm.extractvalue %pair[0] : !llvm.struct<(f32, array<2 x i1>)>
  %4 = llvm.fcmp "uno" %2, %3 {fastmathFlags = #llvm.fastmath<nsz>} : f32
  %5 = llvm.insertvalue %4, %pair[1, 1] : !llvm.struct<(f32, array<2 x i1>)>
  llvm.return %5 : !llvm.struct<(f32, array<2 x i1>)>
}
llvm.mlir.global @computed() : vector<2xi64> {
  %0 = llvm.mlir.constant(6 : i32) : i32
  %1 = llvm.mul %0, %0 : i32
  %2 = llvm.sext %1 : i32 to i64
  %3 = llvm.mlir.poison : vector<2xi64>
  %4 = llvm.mlir.zero : i32
  %5 = llvm.insertelement %2, %3[%4 : i32] : vector<2xi64>
  %6 = llvm.shufflevector %5, %3 [0, 0] : vector<2xi64>
  llvm.return %6 : vector<2xi64>
}
llvm.mlir.global @"7 \22quoted\22 \\ \0A"("a\22\5C\00\FF") : !llvm.array<5 x i8>
llvm.mlir.global @bits(dense<[true, false, true]> : vector<3xi1>) : vector<3xi1>
llvm.mlir.global @big(-170141183460469231731687303715884105728 : i128) : i128
llvm.mlir.global @blob(dense_resource<pair> : tensor<2xi16>) : !llvm.array<2 x i16>
{-# dialect_resources: { builtin: { pair: "0x020000000100FFFF" } } #-}

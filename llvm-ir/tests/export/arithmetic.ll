@computed = global <2 x i64> <i64 36, i64 36>
@"7 \22quoted\22 \5C \0A" = global [5 x i8] c"a\22\5C\00\FF"
@bits = global <3 x i1> <i1 true, i1 false, i1 true>
@big = global i128 -170141183460469231731687303715884105728
@blob = global [2 x i16] [i16 1, i16 -1]

define i64 @integers(i32 %0, i32 %1, ptr %2) {
  %4 = sub nuw i32 %0, %1
  %5 = mul nsw i32 %4, %1
  %6 = shl i32 %5, %1
  %7 = sdiv exact i32 %6, %1
  %8 = urem i32 %7, %1
  %9 = or disjoint i32 %8, %1
  %10 = icmp ule i32 %9, %0
  %11 = select i1 %10, i32 %9, i32 %0
  %12 = trunc nsw i32 %11 to i8
  %13 = zext nneg i8 %12 to i64
  %14 = getelementptr nusw nuw { i8, i32 }, ptr %2, i64 %13, i32 1
  %15 = ptrtoint ptr %14 to i64
  ret i64 %15
}

define cc 75 { float, [2 x i1] } @floats(float %0, { float, [2 x i1] } %1) {
  %3 = fadd nnan reassoc float %0, 0x7FF0000020000000
  %4 = fneg fast float %3
  %5 = extractvalue { float, [2 x i1] } %1, 0
  %6 = fcmp nsz uno float %4, %5
  %7 = insertvalue { float, [2 x i1] } %1, i1 %6, 1, 1
  ret { float, [2 x i1] } %7
}

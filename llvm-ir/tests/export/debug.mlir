#di_basic_type = #llvm.di_basic_type<tag = DW_TAG_base_type, name = "int", sizeInBits = 32, encoding = DW_ATE_signed>
#di_composite_type = #llvm.di_composite_type<recId = distinct[0]<>, isRecSelf = true>
#di_file = #llvm.di_file<"list.c" in "/src">
#di_namespace = #llvm.di_namespace<name = "lists", exportSymbols = false>
#di_null_type = #llvm.di_null_type
#loc3 = loc("<stdin>":19:14)
#di_compile_unit = #llvm.di_compile_unit<id = distinct[1]<>, sourceLanguage = DW_LANG_C11, file = #di_file, producer = "cc", isOptimized = false, emissionKind = Full>
#di_composite_type1 = #llvm.di_composite_type<tag = DW_TAG_array_type, baseType = #di_basic_type, sizeInBits = 64, elements = #llvm.di_subrange<count = 2 : i64>>
#di_derived_type = #llvm.di_derived_type<tag = DW_TAG_pointer_type, baseType = #di_composite_type, sizeInBits = 64>
#di_subroutine_type = #llvm.di_subroutine_type<callingConvention = DW_CC_normal, types = #di_null_type, #di_basic_type>
#di_derived_type1 = #llvm.di_derived_type<tag = DW_TAG_member, name = "next", baseType = #di_derived_type, sizeInBits = 64>
#di_global_variable = #llvm.di_global_variable<scope = #di_compile_unit, name = "pair", file = #di_file, line = 2, type = #di_composite_type1, isDefined = true>
#di_subprogram = #llvm.di_subprogram<id = distinct[2]<>, compileUnit = #di_compile_unit, scope = #di_namespace, name = "f", linkageName = "f", file = #di_file, line = 3, scopeLine = 3, subprogramFlags = "Definition|Optimized", type = #di_subroutine_type>
#di_composite_type2 = #llvm.di_composite_type<recId = distinct[0]<>, tag = DW_TAG_structure_type, name = "list", file = #di_file, line = 1, flags = "Public|TypePassByValue", sizeInBits = 64, elements = #di_derived_type1>
#di_global_variable_expression = #llvm.di_global_variable_expression<var = #di_global_variable, expr = <>>
#di_label = #llvm.di_label<scope = #di_subprogram, name = "again", file = #di_file, line = 5>
#di_lexical_block = #llvm.di_lexical_block<scope = #di_subprogram, file = #di_file, line = 4, column = 3>
#di_local_variable = #llvm.di_local_variable<scope = #di_subprogram, name = "x", file = #di_file, line = 3, arg = 1, type = #di_basic_type>
#di_local_variable1 = #llvm.di_local_variable<scope = #di_lexical_block, name = "head", file = #di_file, line = 4, type = #di_composite_type2>
module {
  llvm.mlir.global external @pair(dense<1> : tensor<2xi32>) {addr_space = 0 : i32, dbg_exprs = [#di_global_variable_expression]} : !llvm.array<2 x i32> loc(#loc1)
  llvm.func @f(%arg0: i32 loc("<stdin>":19:14)) {
    llvm.intr.dbg.value #di_local_variable #llvm.di_expression<[DW_OP_plus_uconst(1), DW_OP_stack_value]> = %arg0 : i32 loc(#loc12)
    %0 = llvm.alloca %arg0 x !llvm.ptr : (i32) -> !llvm.ptr loc(#loc5)
    llvm.intr.dbg.declare #di_local_variable1 = %0 : !llvm.ptr loc(#loc14)
    llvm.intr.dbg.label #di_label loc(#loc7)
    llvm.store %arg0, %0 : i32, !llvm.ptr loc(#loc16)
    llvm.return loc(#loc10)
  } loc(#loc11)
} loc(#loc)
#loc = loc("<stdin>":0:0)
#loc1 = loc("<stdin>":18:1)
#loc2 = loc("list.c":3:1)
#loc4 = loc("list.c":3:12)
#loc5 = loc(unknown)
#loc6 = loc("list.c":4:15)
#loc7 = loc("list.c":5:1)
#loc8 = loc("list.c":10:5)
#loc9 = loc("list.c":6:5)
#loc10 = loc("list.c":7:1)
#di_subprogram1 = #llvm.di_subprogram<id = distinct[3]<>, compileUnit = #di_compile_unit, scope = #di_file, name = "g", file = #di_file, line = 9, subprogramFlags = "LocalToUnit|Definition", type = #di_subroutine_type>
#loc11 = loc(fused<#di_subprogram>[#loc2])
#loc12 = loc(fused<#di_subprogram>[#loc4])
#loc13 = loc(fused<#di_subprogram1>[#loc8])
#loc14 = loc(fused<#di_lexical_block>[#loc6])
#loc15 = loc(fused<#di_lexical_block>[#loc9])
#loc16 = loc(callsite(#loc13 at #loc15))

#f = #llvm.di_file<"a.c" in "/">
#cu = #llvm.di_compile_unit<id = distinct[0]<>, sourceLanguage = DW_LANG_C, file = #f, isOptimized = true, emissionKind = LineTablesOnly, nameTableKind = None, splitDebugFilename = "x.dwo">
#i = #llvm.di_basic_type<tag = DW_TAG_base_type, name = "int">
#e = #llvm.di_expression<[DW_OP_push_object_address, DW_OP_deref]>
#m = #llvm.di_module<file = #f, scope = #cu, name = "m", configMacros = "c", includePath = "i", apinotes = "a", line = 3, isDecl = true>
#self = #llvm.di_subprogram<recId = distinct[7]<>, isRecSelf = true>
#imp = #llvm.di_imported_entity<tag = DW_TAG_imported_module, scope = #self, entity = #m, file = #f, line = 1, name = "n">
#st = #llvm.di_string_type<tag = DW_TAG_string_type, name = "s", sizeInBits = 8, alignInBits = 8, stringLengthExp = #e, stringLocationExp = #e, encoding = DW_ATE_ASCII>
#gv0 = #llvm.di_global_variable<scope = #m, name = "n", file = #f, line = 1, type = #i, alignInBits = 8>
#arr = #llvm.di_composite_type<tag = DW_TAG_array_type, baseType = #i, dataLocation = #e, rank = #e, allocated = #e, associated = #e, flags = "BitField|Private", elements = #llvm.di_generic_subrange<count = #gv0, lowerBound = #e, stride = #e>>
#arr2 = #llvm.di_composite_type<tag = DW_TAG_array_type, baseType = #i, elements = #llvm.di_subrange<upperBound = #gv0, lowerBound = -1 : i64, stride = #e>>
#p = #llvm.di_derived_type<tag = DW_TAG_pointer_type, dwarfAddressSpace = 3, extraData = #i>
#en = #llvm.di_composite_type<tag = DW_TAG_enumeration_type, name = "e">
#sp = #llvm.di_subprogram<recId = distinct[7]<>, id = distinct[1]<>, compileUnit = #cu, scope = #f, name = "f", file = #f, subprogramFlags = "Definition|Pure|MainSubprogram", type = <types = #st, #arr, #arr2, #p, #en>, annotations = #llvm.di_annotation<name = "a", value = "b">>
#decl = #llvm.di_subprogram<scope = #f, name = "d", file = #f, subprogramFlags = "Optimized", type = <>>
#cb = #llvm.di_common_block<scope = #sp, name = "cb", file = #f, line = 2>
#gv = #llvm.di_global_variable<scope = #cb, name = "g", file = #f, line = 1, type = #i, isLocalToUnit = true, isDefined = true>
#gv2 = #llvm.di_global_variable<scope = #m, name = "g2", file = #f, line = 1, type = #i, isDefined = true>
#bf = #llvm.di_lexical_block_file<scope = #sp, file = #f, discriminator = 2>
#lv = #llvm.di_local_variable<scope = #sp, name = "x", flags = Artificial, alignInBits = 8>
module attributes {llvm.target_triple = "x86_64-pc-windows-msvc"} {
llvm.mlir.global @g(1 : i32) {dbg_exprs = [#llvm.di_global_variable_expression<var = #gv>, #llvm.di_global_variable_expression<var = #gv2, expr = <[DW_OP_LLVM_convert(8, 5)]>>]} : i32
llvm.func @d() loc(fused<#decl>["a.c":1:1])
llvm.func @f(%p: !llvm.ptr) {
  llvm.call @d() : () -> () loc("b.c":2:70000)
  llvm.call @d() : () -> () loc(callsite("a.c":5:1 at "a.c":6:1))
  llvm.call @d() : () -> () loc(fused<#bf>["n"("a.c":7:1)])
  llvm.return
} loc(fused<#sp>["a.c":1:1])
}

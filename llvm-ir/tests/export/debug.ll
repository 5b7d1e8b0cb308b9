@pair = global [2 x i32] [i32 1, i32 1], !dbg !0

define void @f(i32 %0) !dbg !1 {
    #dbg_value(i32 %0, !3, !DIExpression(DW_OP_plus_uconst, 1, DW_OP_stack_value), !2)
  %2 = alloca ptr, i32 %0
    #dbg_declare(ptr %2, !6, !DIExpression(), !5)
    #dbg_label(!8, !7)
  store i32 %0, ptr %2, !dbg !11
  ret void, !dbg !12
}

!llvm.module.flags = !{!28}
!llvm.dbg.cu = !{!14}

!2 = !DILocation(line: 3, column: 12, scope: !1)
!5 = !DILocation(line: 4, column: 15, scope: !4)
!7 = !DILocation(line: 5, column: 1, scope: !1)
!9 = !DILocation(line: 6, column: 5, scope: !4)
!11 = !DILocation(line: 10, column: 5, scope: !10, inlinedAt: !9)
!12 = !DILocation(line: 7, column: 1, scope: !1)
!0 = !DIGlobalVariableExpression(var: !13, expr: !DIExpression())
!1 = distinct !DISubprogram(unit: !14, scope: !15, name: "f", linkageName: "f", file: !16, line: 3, scopeLine: 3, spFlags: DISPFlagDefinition | DISPFlagOptimized, type: !17)
!3 = !DILocalVariable(scope: !1, name: "x", file: !16, line: 3, arg: 1, type: !18)
!4 = distinct !DILexicalBlock(scope: !1, file: !16, line: 4, column: 3)
!6 = !DILocalVariable(scope: !4, name: "head", file: !16, line: 4, type: !19)
!8 = !DILabel(scope: !1, name: "again", file: !16, line: 5)
!10 = distinct !DISubprogram(unit: !14, scope: !16, name: "g", file: !16, line: 9, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition, type: !17)
!13 = distinct !DIGlobalVariable(scope: !14, name: "pair", file: !16, line: 2, type: !20, isDefinition: true)
!21 = !{!0}
!14 = distinct !DICompileUnit(language: DW_LANG_C11, file: !16, producer: "cc", isOptimized: false, emissionKind: FullDebug, globals: !21)
!15 = !DINamespace(name: "lists", exportSymbols: false, scope: null)
!16 = !DIFile(filename: "list.c", directory: "/src")
!22 = !{null, !18}
!17 = !DISubroutineType(cc: DW_CC_normal, types: !22)
!18 = !DIBasicType(tag: DW_TAG_base_type, name: "int", size: 32, encoding: DW_ATE_signed)
!24 = !{!23}
!19 = distinct !DICompositeType(tag: DW_TAG_structure_type, name: "list", file: !16, line: 1, flags: DIFlagPublic | DIFlagTypePassByValue, size: 64, elements: !24)
!26 = !{!25}
!20 = !DICompositeType(tag: DW_TAG_array_type, baseType: !18, size: 64, elements: !26)
!23 = !DIDerivedType(tag: DW_TAG_member, name: "next", baseType: !27, size: 64)
!25 = !DISubrange(count: 2)
!27 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !19, size: 64)
!28 = !{i32 2, !"Debug Info Version", i32 3}

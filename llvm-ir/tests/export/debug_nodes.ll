target triple = "x86_64-pc-windows-msvc"

@g = global i32 1, !dbg !0, !dbg !1

declare !dbg !2 void @d()

define void @f(ptr %0) !dbg !3 {
  call void @d(), !dbg !4
  call void @d(), !dbg !5
  call void @d(), !dbg !7
  ret void, !dbg !8
}

!llvm.module.flags = !{!32, !33}
!llvm.dbg.cu = !{!13}

!4 = !DILocation(line: 2, scope: !3)
!5 = !DILocation(line: 6, column: 1, scope: !3)
!7 = !DILocation(line: 7, column: 1, scope: !6)
!8 = !DILocation(line: 28, column: 3, scope: !3)
!0 = !DIGlobalVariableExpression(var: !9, expr: !DIExpression())
!1 = !DIGlobalVariableExpression(var: !10, expr: !DIExpression(DW_OP_LLVM_convert, 8, 5))
!2 = !DISubprogram(scope: !11, name: "d", file: !11, spFlags: DISPFlagOptimized, type: !12)
!16 = !{!15}
!3 = distinct !DISubprogram(unit: !13, scope: !11, name: "f", file: !11, spFlags: DISPFlagDefinition | DISPFlagPure | DISPFlagMainSubprogram, type: !14, annotations: !16)
!6 = distinct !DILexicalBlockFile(scope: !3, file: !11, discriminator: 2)
!9 = distinct !DIGlobalVariable(scope: !17, name: "g", file: !11, line: 1, type: !18, isLocal: true, isDefinition: true)
!10 = distinct !DIGlobalVariable(scope: !19, name: "g2", file: !11, line: 1, type: !18, isDefinition: true)
!11 = !DIFile(filename: "a.c", directory: "/")
!12 = !DISubroutineType(types: !{})
!20 = !{!0, !1}
!13 = distinct !DICompileUnit(language: DW_LANG_C, file: !11, isOptimized: true, emissionKind: LineTablesOnly, nameTableKind: None, splitDebugFilename: "x.dwo", globals: !20)
!26 = !{!21, !22, !23, !24, !25}
!14 = !DISubroutineType(types: !26)
!15 = !{!"a", !"b"}
!17 = !DICommonBlock(scope: !3, name: "cb", file: !11, line: 2)
!18 = !DIBasicType(tag: DW_TAG_base_type, name: "int")
!19 = !DIModule(file: !11, scope: !13, name: "m", configMacros: "c", includePath: "i", apinotes: "a", line: 3, isDecl: true)
!21 = !DIStringType(tag: DW_TAG_string_type, name: "s", size: 8, align: 8, stringLengthExpression: !DIExpression(DW_OP_push_object_address, DW_OP_deref), stringLocationExpression: !DIExpression(DW_OP_push_object_address, DW_OP_deref), encoding: DW_ATE_ASCII)
!28 = !{!27}
!22 = !DICompositeType(tag: DW_TAG_array_type, baseType: !18, flags: DIFlagPrivate | DIFlagBitField, dataLocation: !DIExpression(DW_OP_push_object_address, DW_OP_deref), rank: !DIExpression(DW_OP_push_object_address, DW_OP_deref), allocated: !DIExpression(DW_OP_push_object_address, DW_OP_deref), associated: !DIExpression(DW_OP_push_object_address, DW_OP_deref), elements: !28)
!30 = !{!29}
!23 = !DICompositeType(tag: DW_TAG_array_type, baseType: !18, elements: !30)
!24 = !DIDerivedType(tag: DW_TAG_pointer_type, dwarfAddressSpace: 3, extraData: !18, baseType: null)
!25 = distinct !DICompositeType(tag: DW_TAG_enumeration_type, name: "e")
!27 = !DIGenericSubrange(count: !31, lowerBound: !DIExpression(DW_OP_push_object_address, DW_OP_deref), stride: !DIExpression(DW_OP_push_object_address, DW_OP_deref))
!29 = !DISubrange(lowerBound: -1, upperBound: !31, stride: !DIExpression(DW_OP_push_object_address, DW_OP_deref))
!31 = distinct !DIGlobalVariable(scope: !19, name: "n", file: !11, line: 1, type: !18, align: 8, isDefinition: false)
!32 = !{i32 2, !"Debug Info Version", i32 3}
!33 = !{i32 2, !"CodeView", i32 1}

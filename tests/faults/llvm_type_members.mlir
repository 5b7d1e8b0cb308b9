// The members of LLVM aggregates stayed unconverted, even in full mode.
// flags: --convert-scf-to-cf --convert-to-llvm=mode=full --reconcile-unrealized-casts
// has: !llvm.array<2 x i64>
// has: struct<(i64, struct<(f32, f32)>)>
func.func @f(%a: !llvm.array<2 x index>, %b: !llvm.struct<(index, complex<f32>)>) { return }

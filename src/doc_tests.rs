//! Runs the Rust snippets of the manual as doc tests.

macro_rules! pages {
    ($($name:ident $path:literal)*) => {$(
        #[doc = include_str!(concat!("../", $path))]
        mod $name {}
    )*};
}

pages! {
    readme "README.md"
    text "docs/text.md"
    limits "docs/limits.md"
    loading_dialects "docs/loading-dialects.md"
    tablegen_dialect "docs/cookbook/tablegen-dialect.md"
    first_lowering "docs/cookbook/first-lowering.md"
    splitting_a_struct "docs/cookbook/splitting-a-struct.md"
    dropping_a_value "docs/cookbook/dropping-a-value.md"
    signatures_and_calls "docs/cookbook/signatures-and-calls.md"
    branches_and_loops "docs/cookbook/branches-and-loops.md"
    materializations "docs/cookbook/materializations.md"
    partial_conversion "docs/cookbook/partial-conversion.md"
    several_hops "docs/cookbook/several-hops.md"
    value_dependent_types "docs/cookbook/value-dependent-types.md"
    failure_reports "docs/cookbook/failure-reports.md"
    dialect_macro "docs/dialect-macro.md"
    defining_ops "docs/cookbook/defining-ops.md"
    passes "docs/passes.md"
    llvm_lowering "docs/llvm-lowering.md"
    llvm_dialect "docs/llvm-dialect.md"
    llvm_ir "docs/llvm-ir.md"
    debug_info "docs/cookbook/debug-info.md"
    your_own_opt_tool "docs/cookbook/your-own-opt-tool.md"
    dialects "docs/dialects.md"
    tensors "docs/tensors.md"
    vectors "docs/vectors.md"
    affine "docs/affine.md"
    building_ir "docs/cookbook/building-ir.md"
    rewriting "docs/rewriting.md"
    rules "docs/rules.md"
    checking_rules "docs/cookbook/rules.md"
    middle_end "docs/cookbook/middle-end.md"
    peepholes "docs/cookbook/peepholes.md"
    enums "docs/cookbook/enums.md"
    testing_a_lowering "docs/cookbook/testing-a-lowering.md"
    interpreter "docs/interpreter.md"
}

#[cfg(feature = "cranelift")]
pages! {
    running "docs/running.md"
    calling_c "docs/cookbook/calling-c.md"
}

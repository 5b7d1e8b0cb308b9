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
    dialect_macro "docs/dialect-macro.md"
    defining_ops "docs/cookbook/defining-ops.md"
    passes "docs/passes.md"
    your_own_opt_tool "docs/cookbook/your-own-opt-tool.md"
    dialects "docs/dialects.md"
    building_ir "docs/cookbook/building-ir.md"
}

//! Each mistake is a compile error at its token that says what to write.
//!
//! After changing a message, run this with `TRYBUILD=overwrite` and read the difference.

#[test]
fn mistakes_are_explained() {
    trybuild::TestCases::new().compile_fail("tests/mistakes/*.rs");
}

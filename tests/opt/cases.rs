//! Each `tests/cases/NAME.mlir`, split, must give `NAME.expected.mlir`.

use std::fs;

use crate::support::{files, opt};

#[test]
fn tuples_split_as_expected() {
    let expected_files: Vec<_> = files("tests/cases")
        .into_iter()
        .filter(|path| path.to_string_lossy().ends_with(".expected.mlir"))
        .collect();
    assert!(!expected_files.is_empty());
    for expected in expected_files {
        let input = expected.with_extension("").with_extension("mlir");
        let split = opt(&["--decompose-tuples"], fs::read(&input).unwrap()).output();
        assert_eq!(split, opt(&[], fs::read(&expected).unwrap()).output(), "{}", input.display());
        assert_eq!(split, opt(&["--decompose-tuples"], &split).output(), "{}, split twice", input.display());
    }
}

//! Each `tests/cases/NAME.mlir`, split, must give `NAME.expected.mlir`.

use std::fs;

use crate::support::{files, opt};

const GENERIC: &str = "--mlir-print-op-generic";

/// Where a materialization stands is free, and the numbers of the values follow from it. So a result that has
/// any is compared without both.
fn outline(generic: &str) -> String {
    if !generic.contains("\"tuple.") {
        return generic.to_owned();
    }
    let kept = generic.split_inclusive('\n').filter(|line| !line.contains("\"tuple.")).collect::<String>();
    let unnumbered = kept.split('%').map(|rest| rest.trim_start_matches(|c: char| c.is_ascii_digit()));
    unnumbered.collect::<Vec<_>>().join("%")
}

#[test]
fn tuples_split_as_expected() {
    let mut cases = files("tests/cases");
    cases.retain(|path| !path.to_string_lossy().ends_with(".expected.mlir"));
    assert!(!cases.is_empty());
    for case in cases {
        let split = opt(&["--decompose-tuples", GENERIC], fs::read(&case).unwrap()).output();
        let expected = opt(&[GENERIC], fs::read(case.with_extension("expected.mlir")).unwrap()).output();
        assert_eq!(outline(&split), outline(&expected), "{}", case.display());

        let twice = opt(&["--decompose-tuples", GENERIC], &split).output();
        assert_eq!(outline(&twice), outline(&split), "{}, split twice", case.display());
    }
}

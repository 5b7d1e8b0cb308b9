//! The README's first command does what the README shows.

use crate::support::opt;

const README: &str = include_str!("../../README.md");

#[test]
fn the_before_and_after_are_real() {
    let mut blocks = README.split("```mlir\n").skip(1).map(|rest| rest.split_once("```").unwrap().0);
    let (before, after) = (blocks.next().unwrap(), blocks.next().unwrap());
    let input = include_str!("../../examples/inputs/pair.mlir");
    assert!(input.contains(before));
    let indented: String = after.lines().map(|line| format!("  {line}\n")).collect();
    assert!(opt(&["--decompose-tuples"], input).output().contains(&indented));
}

//! The rules of the shipped passes hold. The interpreter's own tests check those of `--canonicalize`.

use unbraid::interpret::check_rules;
use unbraid::passes::populate_arith_expand_patterns;
use unbraid::patterns::PatternSet;

use crate::support::context;

#[test]
fn every_expansion_holds() {
    let mut set = PatternSet::new();
    populate_arith_expand_patterns(&mut set);
    assert_eq!(check_rules(&context(), &set.freeze()).unwrap().len(), 11);
}

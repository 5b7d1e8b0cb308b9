//! Analyses stay cached exactly as long as passes preserve them.

use unbraid_ir::{Context, Ir, Op};
use unbraid_pipeline::{Analyses, Analysis, PassManager, PassState};

use crate::{nothing, transcript};

struct Size(usize);

impl Analysis for Size {
    fn compute(ir: &Ir, op: Op, _: &mut Analyses) -> Self {
        Self(op.walk(ir).count())
    }
}

struct Twice(usize);

impl Analysis for Twice {
    fn compute(ir: &Ir, _: Op, analyses: &mut Analyses) -> Self {
        Self(2 * analyses.get::<Size>(ir).0)
    }
}

/// What is cached after a pass that computes both and calls `preserve`, and after what `between` adds.
fn cached(preserve: fn(&mut Analyses), between: fn(&mut PassManager)) -> String {
    let cx = Context::new();
    let mut manager = PassManager::new(&cx);
    manager.add_instance("compute", move |ir: &mut Ir, _: Op, state: &mut PassState<'_>| {
        state.analyses().get::<Twice>(ir);
        preserve(state.analyses());
        Ok(())
    });
    between(&mut manager);
    manager.add_instance("look", |_: &mut Ir, _: Op, state: &mut PassState<'_>| {
        let size = state.analyses().cached::<Size>().map(|size| size.0);
        let twice = state.analyses().cached::<Twice>().map(|twice| twice.0);
        state.log(format_args!("{size:?} {twice:?}"));
        Ok(())
    });
    transcript(&cx, &manager, "module @a {}  module @b {}").trim().to_owned()
}

#[test]
fn only_what_is_preserved_stays() {
    assert_eq!(cached(|_| {}, |_| {}), "None None");
    assert_eq!(cached(Analyses::preserve::<Size>, |_| {}), "Some(3) None");
    assert_eq!(cached(Analyses::preserve_all, |_| {}), "Some(3) Some(6)");
}

#[test]
fn an_analysis_goes_with_what_it_depends_on() {
    assert_eq!(cached(Analyses::preserve::<Twice>, |_| {}), "None None");
}

#[test]
fn preserving_lasts_for_one_pass() {
    assert_eq!(
        cached(Analyses::preserve_all, |manager| _ = manager.add_instance("other", nothing)),
        "None None"
    );
}

#[test]
fn a_nested_pipeline_invalidates_its_parent_unless_it_changes_nothing() {
    let changing =
        |manager: &mut PassManager| _ = manager.nest("any").unwrap().add_instance("other", nothing);
    assert_eq!(cached(Analyses::preserve_all, changing), "None None");

    let reading = |manager: &mut PassManager| {
        manager.nest("any").unwrap().add_instance("read", |_: &mut Ir, _: Op, state: &mut PassState<'_>| {
            state.analyses().preserve_all();
            Ok(())
        });
    };
    assert_eq!(cached(Analyses::preserve_all, reading), "Some(3) Some(6)");
}

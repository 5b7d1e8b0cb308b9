//! Textual pipelines and options.

use expect_test::expect;
use unbraid_ir::Context;
use unbraid_pipeline::PassManager;

use crate::{SAY, registry, transcript};

fn run(pipeline: &str) -> String {
    let cx = Context::new();
    let mut manager = PassManager::new(&cx);
    match manager.parse(&registry(), pipeline) {
        Ok(manager) => transcript(&cx, manager, "module @a { module @b {} }  module @c {}"),
        Err(error) => format!("{error}\n"),
    }
}

#[test]
fn options_take_the_forms_of_mlir_opt() {
    let pipeline =
        "any(say, say{loud times=3 words=a,b tone=asking}, say {loud=0 words={a, 'b c',\"d,}\"} loud=1})";
    expect![[r#"
        top: false None [].
        top: true Some(3) ["a", "b"]?
        top: true None ["a", "b c", "d,}"].
    "#]]
    .assert_eq(&run(pipeline));
}

#[test]
fn a_nested_pipeline_runs_on_direct_children_only() {
    expect![[r#"
        a: false None [].
        b: true None [].
        c: false None [].
    "#]]
    .assert_eq(&run("builtin.module(builtin.module(say, any(say{loud})))"));
}

#[test]
fn any_leaves_out_ops_that_a_pass_does_not_accept() {
    assert_eq!(run("builtin.module(any(say, on-functions))"), "");
}

#[test]
fn neighbours_on_one_anchor_merge_and_print_back() {
    let mut manager = PassManager::new(&Context::new());
    manager
        .parse(&registry(), " any ( builtin.module(say{times=1}) , builtin.module(say), say, any() ) ")
        .unwrap();
    assert_eq!(manager.to_string(), "any(builtin.module(say{times=1},say),say,any())");
}

#[test]
fn a_failed_parse_keeps_the_old_pipeline() {
    let mut manager = PassManager::new(&Context::new());
    manager.add(SAY, "").unwrap();
    assert!(manager.parse(&registry(), "builtin.module(say,say,oops)").is_err());
    assert_eq!(manager.to_string(), "any(say)");
}

#[test]
fn mistakes_are_explained() {
    let deep = "any(".repeat(100_000);
    let mistakes = [
        "say,say",
        "any(sya)",
        "builtin.modul(say)",
        "any(builtin.unrealized_conversion_cast(say))",
        "any(say{time=1})",
        "any(say{times=-1})",
        "any(say{tone=rude})",
        "any(say(loud))",
        "any(say{loud)",
        "any(say",
        "any(say,)",
        "any(say))",
        "builtin.module(on-functions)",
        "any(on-functions)",
        &deep,
    ];
    expect![[r#"
        error: a pipeline starts with the op that it runs on
        note: write `builtin.module(say,say)`
        error: there is no pass `sya`
        note: did you mean `say`?
        error: a pipeline cannot run on `builtin.modul`: no dialect declares that op
        note: did you mean `builtin.module`?
        error: a pipeline cannot run on `builtin.unrealized_conversion_cast`: it is not isolated from above
        note: pipelines run on `builtin.module`, `any`
        error: pass `say` has no option `time`
        note: did you mean `times`?
        error: option `times` of pass `say` takes an integer from 0 to 4294967295, not `-1`
        error: option `tone` of pass `say` takes one of `plain`, `asking`, not `rude`
        error: the options of a pass go in braces: `say{...}`
        error: a `{` in the pipeline is never closed
        error: expected `,` or `)` in the pipeline, but found its end
        error: expected the name of a pass or an op in the pipeline, but found `)`
        error: expected the end in the pipeline, but found `)`
        error: pass `on-functions` runs on `func.func`, not on `builtin.module`
        note: put it in a pipeline on that op: `func.func(on-functions)`
        error: pass `on-functions` runs on `func.func`, not on `builtin.module`
        note: put it in a pipeline on that op: `func.func(on-functions)`
        error: the pipeline is nested deeper than the limit of 100
    "#]]
    .assert_eq(&mistakes.map(run).concat());
}

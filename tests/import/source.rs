//! `dialect!` source from a dump.

use expect_test::expect_file;
use serde_json::json;
use unbraid::import::Loader;
use unbraid::pipeline::{Opt, PassRegistry};

use crate::records::{Records, dag};
use crate::{GENERIC, kit, ods, run, run_tool};

#[rustfmt::skip]
#[path = "generated/kit.rs"]
mod generated;

#[rustfmt::skip]
#[path = "generated/awkward.rs"]
mod awkward;

#[test]
fn the_checked_in_source_is_what_is_generated() {
    expect_file!["generated/kit.rs"].assert_eq(&run(&kit::loader(), &["--generate-dialect=kit"], ""));
}

#[test]
fn the_compiled_dialect_reads_and_prints_like_the_loaded_one() {
    let mut dialects = unbraid::dialects::registry();
    dialects.add::<generated::Dialect>();
    let compiled = Opt::new("opt", dialects, PassRegistry::new());
    for flags in [&[][..], &[GENERIC]] {
        assert_eq!(run_tool(&compiled, flags, ods::SAMPLE), run(&kit::loader(), flags, ods::SAMPLE));
    }
}

#[test]
fn names_and_text_of_the_definition_stay_text() {
    let mut records = Records::new("awkward");
    let (any, text) = (records.ty("any", "true"), records.attribute("StringAttr", json!({})));
    let arguments =
        dag(&[("self", &any), ("build", &any), ("a\"b", &text), ("aB", &any), ("a_b", &any), ("2", &any)]);
    let summary = "one\n} fn main() {} /* ```\r\u{202e}";
    records.op("Option", json!({ "summary": summary, "arguments": arguments, "assemblyFormat": "\"\n}" }));
    records.op("No\"nameOp", json!({}));
    let source = Loader::new().ods("awkward.json", records.dump()).unwrap().rust_source("awkward").unwrap();
    expect_file!["generated/awkward.rs"].assert_eq(&source);
    assert!(unbraid::ir::DialectRegistry::new().add::<awkward::Dialect>().op("awkward.option").is_some());
}

//! A line that is spelled like an earlier one is read from memory. That must not show.

use std::fs;

use unbraid::ir::text::ParseOptions;
use unbraid::ir::{Context, Ir};

use crate::support::generator::{Aggregates, program};
use crate::support::{context, files, read};

/// The IR with its locations, or the error.
fn outcome(cx: &Context, text: String) -> String {
    let mut ir = Ir::new(cx);
    match ParseOptions::default().parse(&mut ir, "input", text) {
        Ok(module) => module.display(&ir).generic(true).locations(true).to_string(),
        Err(error) => format!("{:?} {}", error.position().map(ToString::to_string), error.message()),
    }
}

/// No line that ends in a comment is remembered.
#[track_caller]
fn check(cx: &Context, text: &str) {
    assert_eq!(outcome(cx, text.to_owned()), outcome(cx, text.replace('\n', " //\n")), "{text}");
}

#[test]
fn whole_files_read_the_same_in_both_forms() {
    let cx = context();
    let samples = files("fuzz/seeds").into_iter().map(|path| fs::read_to_string(path).unwrap());
    for text in samples.chain((0..4).map(|seed| program(seed, Aggregates::Tuples))) {
        let (ir, module) = read(&cx, &text);
        for generic in [false, true] {
            check(&cx, &module.display(&ir).generic(generic).to_string());
        }
    }
}

#[test]
fn look_alikes_are_told_apart() {
    let cx = context();
    let head = "func.func @f(%a: i32, %b: i32, %w: i64) {\n%p:2 = \"t.two\"() : () -> (i32, i32)";
    let lines = [
        "%r = arith.subi %a, %a : i32",
        "%r = arith.subi %a, %b : i32",
        "%r = arith.subi %p#1, %a : i32",
        "%r = arith.subi %p#2, %a : i32",
        "%r = arith.subi %p #1, %a : i32",
        "%r = arith.subi %late, %a : i32",
        "%r = arith.subi %a, %w : i32",
        "%r = arith.subi %a, % : i32",
        "%r:2 = arith.subi %a, %b : i32",
        "%r = arith.subi %a, %b : i32\nloc(\"elsewhere\")",
        "\"t.s\"() {s = \"%a\"} : () -> ()",
        "\"t.s\"() {s = \"%b\"} : () -> ()",
        "func.return",
        "func.return\n%a : i32",
        "return",
        "module {\nreturn\n\"t.end\"() : () -> ()\n}",
        "return\n\"t.end\"() : () -> ()",
    ];
    for first in lines {
        for second in lines {
            let second = second.replace("%r", "%s");
            check(
                &cx,
                &format!(
                    "{head}\n{first}\n%k = arith.constant 1\n{second}\n%late = arith.constant 1 : i32\n}}"
                ),
            );
            check(&cx, &format!("{head}\n{first}\n\"t.x\"() : () -> ()\n{second}\n\"t.x\"() : () -> ()\n}}"));
        }
    }
}

//! The spans of a run.

use std::io::Write;
use std::sync::{Arc, Mutex};

use expect_test::expect;

use crate::support::*;

#[derive(Clone, Default)]
struct Log(Arc<Mutex<Vec<u8>>>);

impl Write for Log {
    fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
        self.0.lock().unwrap().write(bytes)
    }

    fn flush(&mut self) -> std::io::Result<()> {
        Ok(())
    }
}

#[test]
fn each_op_and_pattern_has_a_span_with_its_outcome() {
    let mut conversion = lowering(halves());
    step(&mut conversion, "hi.a", "mid.a");
    step(&mut conversion, "mid.a", "lo.a");
    conversion.pattern_for(root("hi.a"), "picky", |_, _, _| Err("not this one".into()));

    let log = Log::default();
    let writer = log.clone();
    let subscriber =
        tracing_subscriber::fmt().with_max_level(tracing::Level::DEBUG).with_writer(move || writer.clone());
    // With one subscriber, `tracing` caches the interest of whichever thread reaches a call site first.
    let _second = tracing::Dispatch::new(tracing::subscriber::NoSubscriber::new());
    tracing::subscriber::with_default(
        subscriber.without_time().with_level(false).with_target(false).finish(),
        || {
            convert(&conversion, r#""hi.a"() : () -> ()"#).unwrap();
        },
    );
    expect![[r#"
        legalize{op="hi.a" at=test:1:1}:pattern{name="picky"}: failed reason="not this one"
        legalize{op="hi.a" at=test:1:1}:pattern{name="hi.a to mid.a"}:legalize{op="mid.a" at=test:1:1}:pattern{name="mid.a to lo.a"}: applied
        legalize{op="hi.a" at=test:1:1}:pattern{name="hi.a to mid.a"}:legalize{op="mid.a" at=test:1:1}: legal
        legalize{op="hi.a" at=test:1:1}:pattern{name="hi.a to mid.a"}: applied
        legalize{op="hi.a" at=test:1:1}: legal
    "#]].assert_eq(str::from_utf8(&log.0.lock().unwrap()).unwrap());
}

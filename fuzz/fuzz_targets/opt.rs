//! Feeds any bytes to the parser, the verifier, the printer and the passes.

#![no_main]
#![forbid(unsafe_code)]

#[path = "../../tests/opt/support/oracle.rs"]
mod oracle;

use std::cell::RefCell;

use self::oracle::Oracle;

/// A context keeps all that it interns, so a new one is made now and then.
const INPUTS_PER_CONTEXT: u32 = 2_000;

thread_local! {
    static ORACLE: RefCell<(Oracle, u32)> = RefCell::new((Oracle::new(), 0));
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    ORACLE.with_borrow_mut(|(oracle, inputs)| {
        *inputs += 1;
        if inputs.is_multiple_of(INPUTS_PER_CONTEXT) {
            *oracle = Oracle::new();
        }
        _ = oracle.check(bytes);
    });
});

//! `--verify-roundtrip`: the test of a dialect's syntax, that what it prints means what was printed.

use unbraid_ir::text::ParseOptions;
use unbraid_ir::{Diagnostic, Ir, Op, Result};

/// Checks that `op`, which verifies, reads back as itself from its generic and from its custom form.
pub(super) fn check(ir: &Ir, op: Op, options: &ParseOptions) -> Result {
    let text = |ir: &Ir, op: Op, generic| op.display(ir).generic(generic).locations(true).to_string();
    let (meaning, mut options) = (text(ir, op, true), options.clone());
    options.first_line = 1;
    for (form, printed) in [("generic", meaning.clone()), ("custom", text(ir, op, false))] {
        let fault = |problem: &str| op.error(ir, format!("does not round-trip: its {form} form {problem}"));
        let mut other = Ir::new(ir);
        let read = options.parse_op(&mut other, &format!("<{form} form>"), printed);
        let read = read.map_err(|error| fault("cannot be read").with_note(error))?;
        let again = text(&other, read, true);
        let mut lines = meaning.lines().chain([""]).zip(again.lines().chain([""]));
        if let Some((before, after)) = lines.find(|(before, after)| before != after) {
            let note = |when: &str, line: &str| Diagnostic::new(format!("{when}: {}", line.trim()));
            let error = fault("reads as something else");
            return Err(error.with_note(note("printed", before)).with_note(note("read back", after)));
        }
    }
    Ok(())
}

//! Reading and printing, by this crate and by MLIR.

use std::io::Write;
use std::process::{Command, Stdio};

use unbraid_ir::builtin::Module;
use unbraid_ir::{Context, Ir, Result, text, verify};

pub(crate) fn new_ir() -> Ir {
    Ir::new(&Context::with_registry(unbraid_dialects::registry()))
}

/// Reads and verifies `source`.
pub(crate) fn read(source: &str) -> Result<(Ir, Module)> {
    let mut ir = new_ir();
    let module = text::parse(&mut ir, "test.mlir", source)?;
    verify(&ir, module)?;
    Ok((ir, module))
}

/// Reads, verifies and prints `source`.
#[track_caller]
pub(crate) fn reprint(source: &str, generic: bool) -> String {
    let (ir, module) = read(source).unwrap();
    format!("{}\n", module.display(&ir).generic(generic).to_string().trim_end())
}

/// What `mlir-opt` prints for `source`, or its complaint.
pub(crate) fn mlir_opt(source: &str, generic: bool) -> Result<String, String> {
    mlir_opt_with(source, if generic { &["--mlir-print-op-generic"] } else { &[] })
}

/// What `mlir-opt` with `flags` prints for `source`, or its complaint.
pub(crate) fn mlir_opt_with(source: &str, flags: &[&str]) -> Result<String, String> {
    let mut child = Command::new("mlir-opt-22")
        .arg("--allow-unregistered-dialect")
        .args(flags)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .expect("mlir-opt-22 is on the path");
    child.stdin.take().unwrap().write_all(source.as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    let text = |bytes: &[u8]| format!("{}\n", String::from_utf8_lossy(bytes).trim_end());
    if output.status.success() { Ok(text(&output.stdout)) } else { Err(text(&output.stderr)) }
}

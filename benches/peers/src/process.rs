//! Running a program, and timing it.

use std::fs::File;
use std::process::{Command, Stdio};
use std::time::Instant;

pub(crate) type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// Where inputs, outputs and the C++ peer are kept, from the root of the checkout.
pub(crate) const SCRATCH: &str = "benches/peers/target/scratch";

pub(crate) struct Finished {
    pub(crate) stdout: String,
    pub(crate) stderr: String,
    pub(crate) seconds: f64,
}

/// Runs the words of `command`, with the file `input` as standard input. Its output goes through a file,
/// so that nothing else runs meanwhile.
pub(crate) fn run(command: &str, input: Option<&str>) -> Result<Finished> {
    let mut words = command.split_whitespace();
    let mut child = Command::new(words.next().ok_or("the command is empty")?);
    let output = format!("{SCRATCH}/output");
    child.args(words).stdout(File::create(&output)?);
    child.stdin(input.map(File::open).transpose()?.map_or(Stdio::null(), Stdio::from));
    let start = Instant::now();
    let finished = child.output().map_err(|error| format!("cannot run `{command}`: {error}"))?;
    let seconds = start.elapsed().as_secs_f64();
    let stderr = String::from_utf8_lossy(&finished.stderr).into_owned();
    if !finished.status.success() {
        return Err(format!("`{command}` failed: {stderr}").into());
    }
    Ok(Finished { stdout: std::fs::read_to_string(output)?, stderr, seconds })
}

/// Writes a file in the scratch folder, and returns its path.
pub(crate) fn save(name: &str, text: &str) -> Result<String> {
    let path = format!("{SCRATCH}/{name}");
    std::fs::write(&path, text)?;
    Ok(path)
}

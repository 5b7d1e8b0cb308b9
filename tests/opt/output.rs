//! Nothing is lost.

use std::fs::{self, File, Permissions};
use std::io::Write;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::Path;
use std::process::{Command, Stdio};

use crate::support::{Run, SAMPLE, command, files, finish, opt, scratch};

fn opt_in(folder: &Path, arguments: &[&str], input: &str) -> Run {
    finish(command().current_dir(folder).args(arguments), input)
}

fn names(folder: &Path) -> Vec<String> {
    files(folder).iter().map(|path| path.file_name().unwrap().to_string_lossy().into_owned()).collect()
}

fn content(folder: &Path, name: &str) -> String {
    fs::read_to_string(folder.join(name)).unwrap()
}

#[test]
fn the_output_may_be_the_input() {
    let folder = scratch("in-place");
    fs::write(folder.join("a.mlir"), SAMPLE).unwrap();
    assert_eq!(opt_in(&folder, &["a.mlir", "--cse", "-o", "a.mlir"], "").output(), "");
    assert_eq!(content(&folder, "a.mlir"), opt(&["--cse"], SAMPLE).output());
    assert_eq!(names(&folder), ["a.mlir"]);
}

#[test]
fn a_failed_run_changes_and_makes_no_file() {
    let folder = scratch("failed");
    fs::write(folder.join("old"), "old").unwrap();
    for name in ["old", "new"] {
        opt_in(&folder, &["-o", name], "nonsense").error();
        opt_in(
            &folder,
            &["-o", name, "--split-input-file"],
            &format!("{SAMPLE}// -----\n?\n// -----\n{SAMPLE}"),
        )
        .error();
    }
    assert_eq!((names(&folder), content(&folder, "old")), (vec!["old".to_owned()], "old".to_owned()));
}

#[test]
fn links_are_followed_and_permissions_kept() {
    let folder = scratch("links");
    fs::create_dir(folder.join("inner")).unwrap();
    fs::write(folder.join("real"), "old").unwrap();
    fs::set_permissions(folder.join("real"), Permissions::from_mode(0o751)).unwrap();
    symlink("../real", folder.join("inner/link")).unwrap();
    symlink("missing", folder.join("dangling")).unwrap();

    for (link, target) in [("inner/link", "real"), ("dangling", "missing")] {
        opt_in(&folder, &[&format!("-o={link}")], SAMPLE).output();
        assert!(folder.join(link).is_symlink());
        assert_eq!(content(&folder, target), opt(&[], SAMPLE).output());
    }
    assert_eq!(fs::metadata(folder.join("real")).unwrap().permissions().mode() & 0o777, 0o751);
}

#[test]
fn devices_and_pipes_are_written_directly() {
    let expected = opt(&[], SAMPLE).output();
    assert_eq!(opt(&["-o", "/dev/null"], SAMPLE).output(), "");
    assert_eq!(opt(&["-o", "/dev/stdout"], SAMPLE).output(), expected);
    assert_eq!(opt(&["-o", "-"], SAMPLE).output(), expected);

    let folder = scratch("appended");
    fs::write(folder.join("log"), "old\n").unwrap();
    let log = File::options().append(true).open(folder.join("log")).unwrap();
    finish(command().args(["-o", "/dev/stdout"]).stdout(log), SAMPLE).output();
    assert_eq!(content(&folder, "log"), format!("old\n{expected}"));
}

/// No folder refuses root, for whom this is an ordinary replacement.
#[test]
fn a_writable_file_in_a_read_only_folder_is_written() {
    let folder = scratch("read-only");
    fs::write(folder.join("old"), "old").unwrap();
    fs::set_permissions(&folder, Permissions::from_mode(0o555)).unwrap();
    let failed = (opt_in(&folder, &["-o", "old"], "nonsense").status, content(&folder, "old"));
    let run = opt_in(&folder, &["-o", "old"], SAMPLE);
    fs::set_permissions(&folder, Permissions::from_mode(0o755)).unwrap();
    run.output();
    assert_eq!(failed, (Some(1), "old".to_owned()));
    assert_eq!(content(&folder, "old"), opt(&[], SAMPLE).output());
}

/// A limit on the size of files stands in for a full disk.
#[test]
fn a_write_that_fails_half_way_leaves_the_old_file() {
    let folder = scratch("full");
    fs::write(folder.join("old"), "old").unwrap();
    let mut limited = Command::new("sh");
    limited.args(["-c", "trap '' XFSZ; ulimit -f 1; exec \"$0\" -o old", env!("CARGO_BIN_EXE_unbraid-opt")]);
    limited.current_dir(&folder).stdin(Stdio::piped()).stderr(Stdio::piped());
    let error = finish(&mut limited, "\"a.b\"() : () -> ()\n".repeat(1_000)).error();
    assert!(error.starts_with("error: cannot write `old`: "), "{error}");
    assert_eq!((names(&folder), content(&folder, "old")), (vec!["old".to_owned()], "old".to_owned()));
}

#[test]
fn a_path_that_cannot_be_written_is_named() {
    let folder = scratch("unwritable");
    symlink("loop", folder.join("loop")).unwrap();
    for path in ["no/such/folder", ".", "loop"] {
        assert!(opt_in(&folder, &["-o", path], SAMPLE).error().contains(&format!("cannot write `{path}`")));
    }
    assert_eq!(names(&folder), ["loop"]);
}

#[test]
fn a_closed_pipe_ends_the_run_quietly() {
    let mut child = command().spawn().unwrap();
    drop(child.stdout.take());
    child.stdin.take().unwrap().write_all("\"a.b\"() : () -> ()\n".repeat(10_000).as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}

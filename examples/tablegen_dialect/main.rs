//! An opt tool that lowers a dialect which is defined in TableGen. `geo.rs` is generated from `Geo.td`.
//!
//! ```sh
//! cargo run --example tablegen_dialect -- examples/tablegen_dialect/lower.mlir --lower-geo
//! ```

use std::process::ExitCode;

use unbraid::dialects::arith;
use unbraid::pipeline::{Opt, PassInfo};
use unbraid::prelude::*;

#[rustfmt::skip]
mod geo;

fn lowering() -> Conversion {
    let mut types = TypeConverter::identity();
    types.add_conversion_for(|cx, point: geo::PointType| cx.convert_types(&[point.element_type(cx); 2]));

    let mut conversion = Conversion::new(types);
    conversion.structural().illegal_dialect::<geo::Dialect>().legal_dialect::<arith::Dialect>();
    conversion.pattern("make", |rw, op: geo::MakeOp, it| rw.replace_op(op, [it.x.one()?, it.y.one()?]));
    conversion.pattern("get", |rw, op: geo::GetOp, it| {
        let [x, y] = it.point.exactly()?;
        rw.replace_op(op, if op.axis(rw) == geo::Axis::X { x } else { y })
    });
    conversion.pattern("add", |rw, op: geo::AddOp, it| {
        let ([x1, y1], [x2, y2]) = (it.lhs.exactly()?, it.rhs.exactly()?);
        let x = arith::AddF::build(rw, x1, x2)?.result(rw);
        let y = arith::AddF::build(rw, y1, y2)?.result(rw);
        rw.replace_op(op, [x, y])
    });
    conversion
}

fn geo_opt() -> Opt {
    let (mut dialects, mut passes) = (unbraid::dialects::registry(), unbraid::passes::registry());
    dialects.add::<geo::Dialect>();
    passes
        .add(PassInfo::new("lower-geo", "Lowers points to their coordinates", |_| Ok(Box::new(lowering()))));
    Opt::new("geo-opt", dialects, passes)
}

fn main() -> ExitCode {
    geo_opt().main()
}

#[test]
fn the_output_has_the_lines_that_the_file_checks_for() {
    let (source, mut output) = (include_str!("lower.mlir"), Vec::new());
    geo_opt().run(["--lower-geo"], source.as_bytes(), &mut output, std::io::stderr());
    let output = String::from_utf8(output).unwrap();
    let checks = source.lines().filter_map(|line| line.strip_prefix("// CHECK")?.split_once(':'));
    let names = [("[[X:.*]]", "0"), ("[[X]]", "0"), ("[[Y:.*]]", "1"), ("[[Y]]", "1")];
    let wanted =
        checks.map(|(_, line)| names.iter().fold(line.trim().to_owned(), |it, (a, b)| it.replace(a, b)));
    let found = output.lines().skip(1).take(4).map(|line| line.trim().trim_end_matches(" {"));
    assert_eq!(found.collect::<Vec<_>>(), wanted.collect::<Vec<_>>());
}

#[test]
#[ignore = "needs MLIR 22"]
fn the_output_passes_file_check() {
    let (test, output) = ("examples/tablegen_dialect/lower.mlir", tempfile::NamedTempFile::new().unwrap());
    geo_opt().run([test, "--lower-geo"], std::io::empty(), &output, std::io::stderr());
    let status =
        std::process::Command::new("FileCheck-22").arg(test).arg("--input-file").arg(output.path()).status();
    assert!(status.unwrap().success());
}

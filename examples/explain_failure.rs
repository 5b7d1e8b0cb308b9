//! Three conversions that fail, and what each says: a missing pattern, a pattern that declines, and a
//! missing materialization. After each the IR is as it was.

use unbraid::conversion::{Reason, Report};
use unbraid::ir::text;
use unbraid::prelude::*;

mod geo {
    unbraid::dialect! {
        /// The source dialect.
        dialect geo;

        /// Two coordinates.
        type Point {};

        /// Mirrors a point in the diagonal.
        #[pure]
        op Flip(point: Point) -> (result: Point) {
            format "$point attr-dict `:` type($point) `->` type($result)";
        }

        /// The distance of a point from the origin.
        #[pure]
        op Norm(point: Point) -> (result: F32) {
            format "$point attr-dict `:` type($point)";
        }
    }
}

/// A point becomes two floats. Nothing lowers `geo.norm` yet, and no hook rebuilds a point.
fn lowering() -> Conversion {
    let mut types = TypeConverter::identity();
    types.add_conversion_for(|_, _: geo::Point| Ok([Type::F32; 2]));

    let mut conversion = Conversion::new(types);
    conversion.structural().illegal_dialect::<geo::Dialect>();
    conversion.pattern("flip", |rw, op: geo::Flip, operands| {
        let [x, y] = operands.point.exactly()?;
        rw.replace_op(op, [y, x])
    });
    conversion
}

/// As [`lowering`], with a pattern that takes a point to have three coordinates.
fn lowering_with_a_wrong_pattern() -> Conversion {
    let mut conversion = lowering();
    conversion.pattern("norm", |rw, op: geo::Norm, operands| {
        let [x, _, _] = operands.point.exactly()?;
        rw.replace_op(op, x)
    });
    conversion
}

const MEASURE: &str = "\
func.func @measure(%p: !geo.point) -> (f32, f32) {
  %q = geo.flip %p : !geo.point -> !geo.point
  %a = geo.norm %p : !geo.point
  %b = geo.norm %q : !geo.point
  return %a, %b : f32, f32
}";

const DRAW: &str = r#"func.func @draw(%p: !geo.point) {
  %q = geo.flip %p : !geo.point -> !geo.point
  "canvas.plot"(%q) : (!geo.point) -> ()
  return
}"#;

/// Applies `conversion`, which must fail and change nothing.
fn fail(conversion: &Conversion, source: &str) -> Result<Report> {
    let mut registry = unbraid::dialects::registry();
    registry.add::<geo::Dialect>();
    let mut ir = Ir::new(&Context::with_registry(registry));
    let module = text::parse(&mut ir, "geo.mlir", source)?;

    let before = module.display(&ir).to_string();
    let report = conversion.apply_partial(&mut ir, module).err().ok_or("the conversion should fail")?;
    assert_eq!(module.display(&ir).to_string(), before, "a conversion that fails changes nothing");
    Ok(report)
}

fn run() -> Result<String> {
    let missing = fail(&lowering(), MEASURE)?;
    let declined = fail(&lowering_with_a_wrong_pattern(), MEASURE)?;
    let unjoined = fail(&lowering(), DRAW)?;

    // The gap in the first can be found with no IR at all.
    let uncovered = format!("{:?}", lowering().coverage(&Context::new()).uncovered());

    // A report is also data.
    let attempt = &declined.illegal_ops()[0].attempts[0];
    let Reason::Declined(reason) = &attempt.reason else { return Err("the pattern should decline".into()) };
    let as_data =
        format!("{} ops; `{}` says: {}", declined.illegal_ops().len(), attempt.pattern, reason.message());

    Ok(format!(
        "== A missing pattern\n{missing}\nOps with no route: {uncovered}\n\n\
         == A pattern that declines\n{declined}\nAs data: {as_data}\n\n\
         == A missing materialization\n{unjoined}\n"
    ))
}

fn main() -> Result {
    print!("{}", run()?);
    Ok(())
}

#[test]
fn each_failure_explains_itself() {
    expect_test::expect![[r#"
        == A missing pattern
        geo.mlir:3:8: error: failed to legalize 'geo.norm' : (!geo.point) -> (f32)
          %a = geo.norm %p : !geo.point
               ^
        note: no pattern takes 'geo.norm'
        note: the same goes for 1 more op: geo.mlir:4:8
        Ops with no route: [geo.norm]

        == A pattern that declines
        geo.mlir:3:8: error: failed to legalize 'geo.norm' : (!geo.point) -> (f32)
          %a = geo.norm %p : !geo.point
               ^
        note: pattern `norm` declined: an operand of type `!geo.point` has 2 pieces, but the pattern takes 3
        note: the same goes for 1 more op: geo.mlir:4:8
        As data: 2 ops; `norm` says: an operand of type `!geo.point` has 2 pieces, but the pattern takes 3

        == A missing materialization
        geo.mlir:3:3: error: no source materialization from (f32, f32) to (!geo.point)
          "canvas.plot"(%q) : (!geo.point) -> ()
          ^
        note: 'canvas.plot' : (!geo.point) -> () uses a value that was converted
        note: add a hook with `TypeConverter::add_source_materialization`, or convert both sides
    "#]]
    .assert_eq(&run().unwrap());
}

//! Lowers linalg ops on buffers to loops.
//!
//! A structured op becomes one loop for each of its own, in their order. Its body is moved into the innermost,
//! between loads of the elements that it uses and stores of those that it yields.

use unbraid_dialects::affine::{self, Applied, Role};
use unbraid_dialects::arith::{self, Constant};
use unbraid_dialects::linalg::{self, Structured, StructuredLike};
use unbraid_dialects::{math, memref, scf};
use unbraid_ir::mixed::{Mixed, MixedList};
use unbraid_ir::{
    AffineMap, Build, Edit, InsertPoint, Ir, Op, Result, TypeKind, Value, Values, build, value,
};
use unbraid_patterns::{FrozenPatternSet, PatternSet, Rewriter, Root, WalkDriver};
use unbraid_pipeline::{Pass, PassInfo, PassState};

/// `--convert-linalg-to-loops`. Ops on tensors stay.
pub const CONVERT_LINALG_TO_LOOPS: PassInfo =
    PassInfo::new("convert-linalg-to-loops", "Lowers linalg ops on buffers to scf loops", |_| {
        Ok(ToLoops::with(populate_linalg_to_loops_patterns))
    });

/// `--convert-linalg-to-affine-loops`. Ops on tensors stay.
pub const CONVERT_LINALG_TO_AFFINE_LOOPS: PassInfo =
    PassInfo::new("convert-linalg-to-affine-loops", "Lowers linalg ops on buffers to affine loops", |_| {
        Ok(ToLoops::with(populate_linalg_to_affine_loops_patterns))
    });

/// Adds the patterns of `--convert-linalg-to-loops`, which make ops of scf, memref, arith, math and
/// `affine.apply`. They take any op that is [`StructuredLike`], and `linalg.softmax`.
#[doc(alias = "linalgOpToLoops")]
pub fn populate_linalg_to_loops_patterns(patterns: &mut PatternSet) {
    add_patterns(patterns, Style::Scf);
}

/// Adds the patterns of `--convert-linalg-to-affine-loops`. An op gets scf loops instead if one of its sizes
/// cannot be the bound of an affine loop, and so does `linalg.softmax`.
#[doc(alias = "linalgOpToAffineLoops")]
pub fn populate_linalg_to_affine_loops_patterns(patterns: &mut PatternSet) {
    add_patterns(patterns, Style::Affine);
}

fn add_patterns(patterns: &mut PatternSet, style: Style) {
    let structured = Root::interface::<StructuredLike>();
    patterns.add_for(structured, "linalg-to-loops", move |rw, op| lower_structured(rw, op, style));
    patterns.add("linalg-softmax-to-loops", lower_softmax);
}

struct ToLoops(FrozenPatternSet);

impl ToLoops {
    fn with(populate: fn(&mut PatternSet)) -> Box<dyn Pass> {
        let mut patterns = PatternSet::new();
        populate(&mut patterns);
        Box::new(Self(patterns.freeze()))
    }
}

impl Pass for ToLoops {
    fn run(&self, ir: &mut Ir, op: Op, state: &mut PassState<'_>) -> Result {
        state.count_rewrites(WalkDriver::new(&self.0).run(ir, op).into_result()?.rewrites());
        Ok(())
    }
}

/// The dialect of the loops, and of the accesses in them.
#[derive(Clone, Copy)]
enum Style {
    Scf,
    Affine,
}

impl Style {
    /// Builds a nest of loops from 0 to each of `sizes`, moves the insertion point into it, and gives its counters.
    fn open_nest(self, rw: &mut Rewriter<'_>, sizes: &[Mixed]) -> Result<Values> {
        let empty = |_: &mut Rewriter<'_>, _, _: &[Value]| Ok(Values::new());
        let enter = |rw: &mut Rewriter<'_>, nest: Op| {
            let body = nest.region(rw, 0).entry(rw).ok_or("a loop has no body")?;
            rw.set_insertion_point(InsertPoint::Before(body.last_op(rw).ok_or("a loop has no end")?));
            Ok(body.argument(rw, 0))
        };
        match self {
            _ if sizes.is_empty() => Ok(Values::new()),
            Self::Affine => (sizes.iter())
                .map(|&size| affine::For::over(rw, 0, size, 1, &[], empty).and_then(|it| enter(rw, *it)))
                .collect(),
            Self::Scf => {
                let (zero, one) = (index(rw, 0.into())?, index(rw, 1.into())?);
                (indices(rw, sizes)?.into_iter())
                    .map(|size| scf::For::over(rw, zero, size, one, &[], empty).and_then(|it| enter(rw, *it)))
                    .collect()
            }
        }
    }

    fn load(
        self,
        rw: &mut Rewriter<'_>,
        buffer: Value,
        map: &AffineMap,
        counters: &[Value],
    ) -> Result<Value> {
        match self {
            Self::Scf => applied(rw, map, counters).and_then(|at| value!(rw, memref::Load(buffer, &at))),
            Self::Affine => {
                let at = Applied::new(map.clone(), counters).simplified(rw);
                Ok(affine::Load::at(rw, buffer, &at)?.result(rw))
            }
        }
    }

    fn store(
        self,
        rw: &mut Rewriter<'_>,
        element: Value,
        buffer: Value,
        map: &AffineMap,
        counters: &[Value],
    ) -> Result {
        match self {
            Self::Scf => applied(rw, map, counters)
                .and_then(|at| memref::Store::build(rw, element, buffer, &at))
                .map(drop),
            Self::Affine => {
                let at = Applied::new(map.clone(), counters).simplified(rw);
                affine::Store::at(rw, element, buffer, &at).map(drop)
            }
        }
    }
}

fn index(rw: &mut Rewriter<'_>, index: Mixed) -> Result<Value> {
    match index {
        Mixed::Constant(number) => value!(rw, Constant::index(rw, number)),
        Mixed::Value(value) => Ok(value),
    }
}

fn indices(rw: &mut Rewriter<'_>, list: &[Mixed]) -> Result<Values> {
    list.iter().map(|&item| index(rw, item)).collect()
}

/// The results of `map`. Most maps only pick counters, which takes no op.
fn applied(rw: &mut Rewriter<'_>, map: &AffineMap, counters: &[Value]) -> Result<Values> {
    if let Some(picked) = map.result_dimensions() {
        return Ok(picked.into_iter().map(|position| counters[position]).collect());
    }
    let inputs: MixedList = counters.iter().map(|&counter| counter.into()).collect();
    affine::apply(rw, map, &inputs).and_then(|results| indices(rw, &results))
}

fn is_buffer(ir: &Ir, value: Value) -> bool {
    matches!(value.ty(ir).kind(ir), TypeKind::MemRef { .. })
}

const ON_TENSORS: &str = "it works on tensors, and only ops on memrefs become loops";

fn lower_structured(rw: &mut Rewriter<'_>, op: Op, style: Style) -> Result {
    let structured = Structured::of(rw, op).filter(|it| it.is_on_buffers(rw)).ok_or(ON_TENSORS)?;
    let (indexing, body) = (structured.indexing(rw)?, structured.body(rw));
    let operands: Values = op.operands(rw).collect();
    let size = |(operand, dimension): (usize, usize)| memref::size(rw, operands[operand], dimension);
    let sizes = indexing.loop_sources()?.into_iter().map(size).collect::<Result<MixedList>>()?;
    let are_symbols = || {
        sizes.iter().filter_map(|size| size.as_value()).all(|it| affine::role(rw, it) == Some(Role::Symbol))
    };
    let style = if matches!(style, Style::Affine) && are_symbols() { style } else { Style::Scf };
    let counters = style.open_nest(rw, &sizes)?;

    for (position, map) in indexing.maps.iter().enumerate() {
        let (operand, argument) = (operands[position], body.argument(rw, position));
        if argument.is_used(rw) {
            let element =
                if is_buffer(rw, operand) { style.load(rw, operand, map, &counters)? } else { operand };
            rw.replace_all_uses_with(argument, element);
        }
    }
    let (steps, point) = (body.ops(rw).collect::<Vec<_>>(), rw.cursor().point);
    let (&exit, steps) = steps.split_last().ok_or("its body is empty")?;
    for &step in steps {
        match step.cast::<linalg::Index>(rw) {
            Some(counter) => rw.replace_op(step, counters[counter.dim(rw) as usize])?,
            None => rw.move_op(step, point),
        }
    }
    let yielded: Values = exit.operands(rw).collect();
    for (&element, (&output, map)) in
        yielded.iter().zip(operands.iter().zip(&indexing.maps).skip(operands.len() - yielded.len()))
    {
        style.store(rw, element, output, map, &counters)?;
    }
    rw.erase_op(op);
    Ok(())
}

/// Three passes over each row: for its largest element, for the exponentials and their sum, and to divide.
fn lower_softmax(rw: &mut Rewriter<'_>, op: linalg::Softmax) -> Result {
    let (input, output, along) = (op.input(rw), op.output(rw), op.dimension(rw) as usize);
    if !is_buffer(rw, input) || !is_buffer(rw, output) {
        return Err(ON_TENSORS.into());
    }
    let (ty, rank) = (input.ty(rw).element_or_self(rw), input.ty(rw).rank(rw).unwrap_or_default());
    if ty.as_float(rw).is_none() {
        return Err("its elements are not floats".into());
    }
    let mut sizes =
        (0..rank).map(|dimension| memref::size(rw, input, dimension)).collect::<Result<MixedList>>()?;
    let (zero, length, one) = (index(rw, 0.into())?, index(rw, sizes.remove(along))?, index(rw, 1.into())?);
    let lowest = value!(rw, Constant::float(rw, ty, f64::NEG_INFINITY))?;
    let nothing = value!(rw, Constant::float(rw, ty, 0.0))?;
    let row = Style::Scf.open_nest(rw, &sizes)?;
    let at = |counter| [&row[..along], &[counter], &row[along..]].concat();

    let largest = scf::For::over(rw, zero, length, one, &[lowest], |b, counter, so_far| {
        value!(b, arith::MaxNumF(so_far[0], memref::Load(input, &at(counter))))
    })?;
    let largest = largest.result(rw);
    let sum = scf::For::over(rw, zero, length, one, &[nothing], |b, counter, so_far| {
        let power = value!(b, math::Exp(arith::SubF(memref::Load(input, &at(counter)), largest)))?;
        memref::Store::build(b, power, output, &at(counter))?;
        value!(b, arith::AddF(so_far[0], power))
    })?;
    let sum = sum.result(rw);
    scf::For::over(rw, zero, length, one, &[], |b, counter, _| {
        let at = at(counter);
        build!(b, memref::Store(arith::DivF(memref::Load(output, &at), sum), output, &at))
            .map(|_| Values::new())
    })?;
    rw.erase_op(op);
    Ok(())
}

//! How a row of the table becomes an op, and the handle of such an op.

use std::ops::Deref;

use smallvec::SmallVec;
use unbraid_ir::mixed::Statics;
use unbraid_ir::{
    AffineExpr, AffineMap, Arity, Attr, Build, Context, Ir, Op, OpDefinition, OpName, OpState, OpTable,
    OperandSource, Result, Traits, Type, TypedOp, Value, Values,
};

use super::body::Body;
use super::table::ROWS;
use super::{
    Dialect, Indexing, NamedKind, OUTPUTS, Structured, StructuredLike, TypeFn, build, indexing, meaning,
    structured, syntax, verify,
};
use crate::checks::counted;

/// A named op, in the notation that the table explains.
pub(super) struct Row {
    pub(super) name: &'static str,
    pub(super) loops: &'static str,
    pub(super) operands: &'static str,
    pub(super) body: Body,
    pub(super) extra: Option<Extra>,
}

/// What sets some named ops apart.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Extra {
    /// It has the property `cast`.
    Cast,
    /// It has `cast`, and `indexing_maps` that may transpose or broadcast its inputs.
    Maps,
    /// It has `strides` and `dilations`.
    Steps,
    /// Its input is one element of its output.
    Scalar,
}

/// For each window: its letter, the loop that moves it, and the loop within it.
const WINDOWS: [[char; 3]; 3] = [['D', 'd', 'z'], ['H', 'h', 'y'], ['W', 'w', 'x']];

pub(super) static OPS: OpTable =
    OpTable::new::<Dialect>(|| NamedKind::ALL.iter().map(|&it| define(it)).collect());

fn define(kind: NamedKind) -> OpDefinition {
    let row = kind.row();
    let op = OpDefinition::new(row.name)
        .traits(Traits::READS | Traits::WRITES | Traits::RECURSIVE_EFFECTS | Traits::SINGLE_BLOCK)
        .operand("inputs", Arity::Variadic)
        .operand("outputs", Arity::Variadic)
        .result("result_tensors", Arity::Variadic)
        .region("region")
        .implements(kind)
        .implements(row.body)
        .implements(StructuredLike::new(|ir, op| Row::of(ir, op)?.indexing(ir, op)))
        .implements(OUTPUTS)
        .implements(structured::EFFECTS)
        .implements(structured::ON_TENSORS)
        .implements(meaning::STRUCTURED)
        .syntax(syntax::parse_named, syntax::print_named)
        .verify(|ir, op| Row::of(ir, op)?.verify(ir, op));
    match row.extra {
        Some(Extra::Cast) => op.attribute::<TypeFn>("cast", false),
        Some(Extra::Maps) => op.attribute::<TypeFn>("cast", false).attribute_with_default::<[Attr]>(
            "indexing_maps",
            match kind {
                NamedKind::Matmul => |cx| NamedKind::Matmul.row().usual_maps(cx),
                NamedKind::BatchMatmul => |cx| NamedKind::BatchMatmul.row().usual_maps(cx),
                _ => |cx| NamedKind::BatchReduceMatmul.row().usual_maps(cx),
            },
        ),
        Some(Extra::Steps) => op.attribute::<Attr>("strides", false).attribute::<Attr>("dilations", false),
        Some(Extra::Scalar) | None => op,
    }
}

impl Row {
    fn of(ir: &Ir, op: Op) -> Result<&'static Self> {
        Ok(NamedKind::of(ir, op).ok_or("it is not a named op")?.row())
    }

    fn indices(&self) -> impl Iterator<Item = &'static str> {
        self.operands.split("->").flat_map(|side| side.split(','))
    }

    /// The maps that the letters stand for. The steps are those of the last windows.
    fn maps(&self, strides: &[i64], dilations: &[i64]) -> Vec<AffineMap> {
        let counter = |letter| AffineExpr::dimension(self.loops.find(letter).expect("each letter is a loop"));
        let index = |letter| match WINDOWS.iter().rev().position(|window| window[0] == letter) {
            Some(from_end) => {
                let [_, outer, inner] = WINDOWS[WINDOWS.len() - 1 - from_end];
                let step = |steps: &[i64]| steps.iter().rev().nth(from_end).copied().unwrap_or(1);
                counter(outer) * step(strides) + counter(inner) * step(dilations)
            }
            None => counter(letter),
        };
        self.indices()
            .map(|letters| AffineMap::new(self.loops.len(), 0, letters.chars().map(index)))
            .collect()
    }

    fn usual_maps(&self, cx: &Context) -> Attr {
        indexing::maps_attr(cx, &self.maps(&[], &[]))
    }

    /// The property `name`, which has a number for each window.
    fn steps(&self, ir: &Ir, op: Op, name: &str) -> Result<Statics> {
        let Some(steps) = op.property(ir, name) else { return Ok(Statics::new()) };
        let count = self.operands.chars().filter(char::is_ascii_uppercase).count();
        let fits = |ty: Type| ty.element(ir) == Some(Type::I64) && ty.shape(ir) == Some(&[count as i64]);
        let numbers = steps.ty(ir).filter(|&ty| fits(ty)).and_then(|_| steps.elements(ir));
        let numbers = numbers.and_then(|numbers| numbers.map(|number| number.as_i64(ir)).collect());
        numbers.ok_or_else(|| {
            format!("needs `{name}` to be dense elements of {}", counted(count, "`i64`")).into()
        })
    }

    fn indexing(&self, ir: &Ir, op: Op) -> Result<Indexing> {
        indexing::check_counts(ir, op, self.indices().count() - 1)?;
        if self.loops == "*" {
            let ranks: SmallVec<[usize; 4]> =
                op.operands(ir).map(|it| structured::sizes(ir, it).len()).collect();
            let loops = ranks[ranks.len() - 1];
            let map = |&rank: &usize| AffineMap::minor_identity(loops, if rank == 0 { 0 } else { loops });
            return Ok(Indexing::parallel(loops, ranks.iter().map(map).collect()));
        }
        let usual = self.maps(&self.steps(ir, op, "strides")?, &self.steps(ir, op, "dilations")?);
        let mut indexing = Indexing::reducing_into_last(usual);
        if let Some(given) = op.property(ir, "indexing_maps") {
            let given = indexing::maps_of(ir, given)?;
            self.check_given_maps(&given, &indexing.maps)?;
            indexing.maps = given;
        }
        Ok(indexing)
    }

    /// An input of a matrix product may be transposed, and may drop any loop but the innermost.
    fn check_given_maps(&self, given: &[AffineMap], usual: &[AffineMap]) -> Result {
        let ([left, right, output], [.., usual_output]) = (given, usual) else {
            return Err("needs 3 indexing maps".into());
        };
        let innermost = AffineExpr::dimension(self.loops.len() - 1);
        for (index, (map, usual)) in [left, right].into_iter().zip(usual).enumerate() {
            let is_part = map.results().iter().all(|result| usual.results().contains(result));
            if !is_part || !map.is_projected_permutation() || !map.results().contains(&innermost) {
                return Err(format!(
                    "needs indexing map #{index} to pick from `{usual}`, and to keep `{innermost}`"
                )
                .into());
            }
        }
        let is_free = !self.loops.contains('b') && output.is_projected_permutation();
        if is_free || output == usual_output {
            Ok(())
        } else {
            Err(format!("needs the output map `{usual_output}`").into())
        }
    }

    fn verify(&self, ir: &Ir, op: Op) -> Result {
        verify::structured(ir, op)?;
        if self.extra != Some(Extra::Scalar) {
            return Ok(());
        }
        let (found, wanted) = (op.operand(ir, 0).ty(ir), op.operand(ir, 1).ty(ir).element_or_self(ir));
        if found == wanted {
            return Ok(());
        }
        Err(op.error(
            ir,
            format!("needs a value of type `{}`, not `{}`", wanted.display(ir), found.display(ir)),
        ))
    }
}

impl NamedKind {
    fn row(self) -> &'static Row {
        &ROWS[self as usize]
    }

    /// The kind of `op`, if it is a named op.
    pub fn of(ir: &Ir, op: impl Into<Op>) -> Option<Self> {
        op.into().interface(ir).copied()
    }

    /// The name of the ops of this kind.
    pub fn op_name(self) -> OpName {
        OPS.at(self as usize)
    }

    /// Builds an op of this kind with its body. `properties` may set `cast`, `indexing_maps`, `strides` and
    /// `dilations`, where the kind has them. It fails if no such body exists for the element types.
    pub fn build(
        self,
        b: &mut impl Build,
        inputs: &[Value],
        output: Value,
        properties: &[(&str, Attr)],
    ) -> Result<Op> {
        let operands: Values = inputs.iter().copied().chain([output]).collect();
        let (results, segments) = (build::result_types(b, &[output]), [inputs.len() as i64, 1]);
        b.transaction(|b| {
            let op =
                b.create(OpState::new(self.op_name()).operands(&operands).results(&results).empty_regions(1));
            let segments = ("operandSegmentSizes", Attr::dense_array(b, Type::I32, &segments));
            properties
                .iter()
                .chain([&segments])
                .try_for_each(|&(name, value)| b.set_property(op, name, value))?;
            build::add_standard_body(b, op).map(|()| op)
        })
    }
}

/// A named op of the [`NamedKind`] with the number `KIND`. Use it through an alias such as
/// [`Matmul`](super::Matmul).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Named<const KIND: usize>(Op);

/// What stands for the operands of a [`Named`] op.
#[derive(Debug)]
#[non_exhaustive]
pub struct NamedAdaptor<S: OperandSource> {
    /// What it reads.
    pub inputs: S::Many,
    /// What it writes.
    pub outputs: S::Many,
}

impl<const KIND: usize> Named<KIND> {
    /// The kind of these ops.
    pub const KIND: NamedKind = NamedKind::ALL[KIND];

    /// Builds the op with its body. It has a result if `output` is a tensor.
    pub fn build(b: &mut impl Build, inputs: &[Value], output: Value) -> Result<Self> {
        Self::build_with(b, inputs, output, &[])
    }

    /// As [`build`](Self::build), with the properties that [`NamedKind::build`] takes.
    pub fn build_with(
        b: &mut impl Build,
        inputs: &[Value],
        output: Value,
        properties: &[(&str, Attr)],
    ) -> Result<Self> {
        Self::KIND.build(b, inputs, output, properties).map(Self)
    }

    /// What it reads.
    pub fn inputs(self, ir: &Ir) -> Values {
        self.structured().inputs(ir)
    }

    /// What it writes, or starts its result from.
    pub fn output(self, ir: &Ir) -> Value {
        self.operand(ir, self.operand_count(ir) - 1)
    }

    /// The view that gives its maps and its body.
    pub fn structured(self) -> Structured {
        Structured::assume(self.0)
    }
}

impl<const KIND: usize> TypedOp for Named<KIND> {
    type Adaptor<S: OperandSource> = NamedAdaptor<S>;

    fn op_name() -> OpName {
        Self::KIND.op_name()
    }

    fn from_op_unchecked(op: Op) -> Self {
        Self(op)
    }

    fn adapt<S: OperandSource>(self, ir: &Ir, source: &S) -> NamedAdaptor<S> {
        let [inputs, outputs] = [0, 1].map(|group| source.many(self.operand_range(ir, group)));
        NamedAdaptor { inputs, outputs }
    }
}

impl<const KIND: usize> Deref for Named<KIND> {
    type Target = Op;

    fn deref(&self) -> &Op {
        &self.0
    }
}

impl<const KIND: usize> From<Named<KIND>> for Op {
    fn from(named: Named<KIND>) -> Op {
        named.0
    }
}

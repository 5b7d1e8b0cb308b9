//! Builders that take a closure for each body, and infer result types from what the closures yield.
//!
//! The op stands in its block while its bodies are built, so a closure can reach the symbol table
//! around it. Unless a builder is finished, everything done since it began is undone.
//!
//! Only the last step of a builder returns a `Result`; an earlier failure skips the later closures. A `?`
//! between steps would keep the builder borrowed to the end of the statement, and forbid `...?.result(b)`.

use std::fmt;

use smallvec::SmallVec;
use unbraid_ir::{
    Attr, Block, BlockPoint, Build, Checkpoint, Cursor, Diagnostic, InsertPoint, Ir, Location, Op, OpState,
    Region, Replacement, Result, Type, TypedOp, Value, Values,
};

use super::{Condition, ExecuteRegion, For, If, IndexSwitch, While, Yield, verify};

pub(crate) type Types = SmallVec<[Type; 4]>;

pub(crate) fn types_of(ir: &Ir, values: &[Value]) -> Types {
    values.iter().map(|value| value.ty(ir)).collect()
}

/// Gives `region` a block with arguments of `types`, builds `body` in it, and has `end` build the terminator
/// for the values that it returns.
pub(crate) fn fill<B: Build, R: Replacement, T>(
    b: &mut B,
    region: Region,
    types: &[Type],
    body: impl FnOnce(&mut B, &[Value]) -> Result<R>,
    end: impl FnOnce(&mut B, &[Value]) -> Result<T>,
) -> Result<Values> {
    let block = b.create_block(BlockPoint::End(region), types);
    let arguments: Values = block.arguments(b).collect();
    b.at(InsertPoint::End(block), |b| {
        let values = body(b, &arguments)?.into_values(b);
        to_end(b, block);
        end(b, &values).map(|_| values)
    })
}

/// The types that one part of an op has or yields, for an error that names two of them.
struct Side<'a> {
    says: &'a str,
    types: &'a [Type],
    location: Location,
}

/// What a body yields, and where.
struct Yielded {
    types: Types,
    location: Location,
}

impl Yielded {
    fn side<'a>(&'a self, says: &'a str) -> Side<'a> {
        Side { says, types: &self.types, location: self.location }
    }
}

fn agree(ir: &Ir, op: Op, first: Side<'_>, second: Side<'_>) -> Result {
    if first.types == second.types {
        return Ok(());
    }
    let describe = |side: &Side<'_>| {
        let types: Vec<String> = side.types.iter().map(|ty| ty.display(ir).to_string()).collect();
        format!("{} ({})", side.says, types.join(", "))
    };
    let error = op.error(ir, format!("types disagree: {}, but {}", describe(&first), describe(&second)));
    let elsewhere = [first, second].into_iter().filter(|side| side.location != op.location(ir));
    Err(elsewhere
        .fold(error, |error, side| error.with_note(Diagnostic::new(describe(&side)).at(ir, side.location))))
}

/// An op under construction. Dropping it undoes every edit since it began, and puts the cursor back.
struct Draft<'b, B: Build> {
    b: &'b mut B,
    op: Op,
    undo: Option<(Checkpoint, Cursor)>,
}

impl<'b, B: Build> Draft<'b, B> {
    fn new<T: TypedOp>(b: &'b mut B, operands: &[Value], regions: usize) -> Self {
        let undo = Some((b.ir_mut().checkpoint(), *b.cursor()));
        let op = b.create(OpState::new(T::op_name()).operands(operands).empty_regions(regions));
        Self { b, op, undo }
    }

    /// Gives the region at `index` its entry block.
    fn open(&mut self, index: usize, argument_types: &[Type]) -> (Block, Values) {
        let region = self.op.region(self.b, index);
        let block = self.b.create_block(BlockPoint::End(region), argument_types);
        (block, block.arguments(self.b).collect())
    }

    /// Builds the region at `index`, and ends the block that `body` stops in with a yield of what it returns.
    fn fill<R: Replacement>(
        &mut self,
        index: usize,
        argument_types: &[Type],
        body: impl FnOnce(&mut B, &[Value]) -> Result<R>,
    ) -> Result<Yielded> {
        let (block, arguments) = self.open(index, argument_types);
        self.b.at(InsertPoint::End(block), |b| {
            let values = body(b, &arguments)?.into_values(b);
            to_end(b, block);
            let exit = Yield::build(b, &values)?;
            Ok(Yielded { types: types_of(b, &values), location: exit.location(b) })
        })
    }

    /// Types that come from the op itself.
    fn side<'a>(&self, says: &'a str, types: &'a [Type]) -> Side<'a> {
        Side { says, types, location: self.op.location(self.b) }
    }

    fn agree(&self, first: Side<'_>, second: Side<'_>) -> Result {
        agree(self.b, self.op, first, second)
    }

    /// Checks that a loop's body yields values that can stand in for the initial ones.
    fn carries(&self, inits: &[Type], yielded: &Yielded) -> Result {
        self.agree(self.side("the initial values are", inits), yielded.side("the body yields"))
    }

    fn finish<T: TypedOp>(mut self, result_types: &[Type]) -> T {
        self.b.add_results(self.op, result_types);
        if let Some((checkpoint, _)) = self.undo.take() {
            self.b.ir_mut().commit(checkpoint);
        }
        T::from_op_unchecked(self.op)
    }
}

impl<B: Build> Drop for Draft<'_, B> {
    fn drop(&mut self) {
        if let Some((checkpoint, cursor)) = self.undo.take() {
            self.b.ir_mut().rollback(checkpoint);
            *self.b.cursor() = cursor;
        }
    }
}

/// Moves to where a body's terminator belongs: the end of the current block if that is in the same
/// region as `entry`, and otherwise the end of `entry`.
fn to_end(b: &mut impl Build, entry: Block) {
    let current = { b.cursor().point }.block(b);
    let block = if current.region(b) == entry.region(b) { current } else { entry };
    b.set_insertion_point(InsertPoint::End(block));
}

impl If {
    /// Begins an `scf.if`, whose result types are those that its branches yield.
    ///
    /// A closure returns a value, a list of values, or an op for its results. If one fails, if they
    /// disagree, or if the builder is dropped unfinished, nothing is left behind.
    ///
    /// ```
    /// use unbraid_dialects::{arith::Constant, scf::If};
    /// use unbraid_ir::{Builder, Context, InsertPoint, Ir, Type, builtin::Module};
    ///
    /// let mut ir = Ir::new(&Context::new());
    /// let top = InsertPoint::End(Module::new(&mut ir).body(&ir));
    /// let b = &mut Builder::new(&mut ir, top);
    ///
    /// let condition = Constant::of(b, true)?.result(b);
    /// let chosen = If::on(b, condition)
    ///     .then(|b| Constant::of(b, 1.5))
    ///     .otherwise(|b| Constant::of(b, 2.5))?
    ///     .result(b);
    /// assert_eq!(chosen.ty(b), Type::F64);
    /// # Ok::<(), unbraid_ir::Diagnostic>(())
    /// ```
    pub fn on<B: Build>(b: &mut B, condition: Value) -> IfBuilder<'_, B> {
        IfBuilder(Draft::new::<Self>(b, &[condition], 2))
    }
}

/// An [`If`] that waits for its first branch.
#[must_use = "the op is removed again unless it is finished; call `then`"]
pub struct IfBuilder<'b, B: Build>(Draft<'b, B>);

impl<'b, B: Build> IfBuilder<'b, B> {
    /// Builds the branch for a true condition. If that fails, the next step returns the error.
    pub fn then<R: Replacement>(mut self, body: impl FnOnce(&mut B) -> Result<R>) -> ElseBuilder<'b, B> {
        ElseBuilder(self.0.fill(0, &[], |b, _| body(b)).map(|then| (self.0, then)))
    }
}

/// An [`If`] that has its first branch.
#[must_use = "the op is removed again unless it is finished; call `otherwise` or `finish`"]
pub struct ElseBuilder<'b, B: Build>(Result<(Draft<'b, B>, Yielded)>);

impl<B: Build> ElseBuilder<'_, B> {
    /// Builds the branch for a false condition. It fails unless both yield the same types.
    pub fn otherwise<R: Replacement>(self, body: impl FnOnce(&mut B) -> Result<R>) -> Result<If> {
        let (mut draft, then) = self.0?;
        let otherwise = draft.fill(1, &[], |b, _| body(b))?;
        draft.agree(then.side("the `then` branch yields"), otherwise.side("the `else` branch yields"))?;
        Ok(draft.finish(&then.types))
    }

    /// Finishes the op without a second branch. It fails if the first yields anything.
    pub fn finish(self) -> Result<If> {
        let (draft, then) = self.0?;
        draft.agree(
            then.side("the `then` branch yields"),
            draft.side("a missing `else` branch yields", &[]),
        )?;
        Ok(draft.finish(&[]))
    }
}

impl For {
    /// Builds an `scf.for`. `body` gets the counter and the carried values, which start as `inits`, and
    /// returns their next values. If it fails or returns other types, nothing is left behind.
    pub fn over<B: Build, R: Replacement>(
        b: &mut B,
        lower_bound: Value,
        upper_bound: Value,
        step: Value,
        inits: &[Value],
        body: impl FnOnce(&mut B, Value, &[Value]) -> Result<R>,
    ) -> Result<Self> {
        let operands: Values = [lower_bound, upper_bound, step].iter().chain(inits).copied().collect();
        let types = types_of(b, &operands);
        let mut draft = Draft::new::<Self>(b, &operands, 1);
        if types[0] != types[2] || types[1] != types[2] {
            return Err(draft.op.error(draft.b, "needs bounds and a step of one type"));
        }
        let yielded = draft.fill(0, &types[2..], |b, arguments| body(b, arguments[0], &arguments[1..]))?;
        draft.carries(&types[3..], &yielded)?;
        Ok(draft.finish(&yielded.types))
    }
}

impl While {
    /// Begins an `scf.while` whose carried values start as `inits`. Its result types are those that
    /// [`before`](WhileBuilder::before) passes on. Nothing is left behind unless it is finished.
    pub fn on<'b, B: Build>(b: &'b mut B, inits: &[Value]) -> WhileBuilder<'b, B> {
        WhileBuilder { inits: types_of(b, inits), draft: Draft::new::<Self>(b, inits, 2) }
    }
}

/// A [`While`] that waits for its condition.
#[must_use = "the op is removed again unless it is finished; call `before`"]
pub struct WhileBuilder<'b, B: Build> {
    draft: Draft<'b, B>,
    inits: Types,
}

impl<'b, B: Build> WhileBuilder<'b, B> {
    /// Builds the first region. `test` gets the carried values. It returns whether to go on, and the
    /// values for the second region, which are the results once the loop stops. If it fails, the next
    /// step returns the error.
    pub fn before<R: Replacement>(
        mut self,
        test: impl FnOnce(&mut B, &[Value]) -> Result<(Value, R)>,
    ) -> WhileBodyBuilder<'b, B> {
        let (block, arguments) = self.draft.open(0, &self.inits);
        let passed = self.draft.b.at(InsertPoint::End(block), |b| {
            let (condition, values) = test(b, &arguments)?;
            let values = values.into_values(b);
            to_end(b, block);
            Condition::build(b, condition, &values)?;
            Ok(types_of(b, &values))
        });
        WhileBodyBuilder(passed.map(|passed| (self, passed)))
    }
}

/// A [`While`] that has its condition.
#[must_use = "the op is removed again unless it is finished; call `after`"]
pub struct WhileBodyBuilder<'b, B: Build>(Result<(WhileBuilder<'b, B>, Types)>);

impl<B: Build> WhileBodyBuilder<'_, B> {
    /// Builds the second region. `body` gets what the first passes on, and returns the next carried
    /// values. It fails unless they have the types of the initial ones.
    pub fn after<R: Replacement>(self, body: impl FnOnce(&mut B, &[Value]) -> Result<R>) -> Result<While> {
        let (WhileBuilder { mut draft, inits }, passed) = self.0?;
        let yielded = draft.fill(1, &passed, body)?;
        draft.carries(&inits, &yielded)?;
        Ok(draft.finish(&passed))
    }
}

impl IndexSwitch {
    /// Builds an `scf.index_switch` with a region for the default and for each of `cases`, all without blocks.
    pub fn build(b: &mut impl Build, result_types: &[Type], arg: Value, cases: &[i64]) -> Result<Self> {
        Self::build_with(b, result_types, arg, cases, cases.len())
    }

    /// Begins an `scf.index_switch`, whose result types are those that its cases yield. Nothing is left
    /// behind unless it is finished.
    pub fn on<B: Build>(b: &mut B, arg: Value) -> IndexSwitchBuilder<'_, B> {
        let draft = Draft::new::<Self>(b, &[arg], 1);
        IndexSwitchBuilder(Ok(Cases { draft, values: Vec::new(), regions: Vec::new(), first: None }))
    }
}

/// An [`IndexSwitch`] that takes cases until it gets its default.
#[must_use = "the op is removed again unless it is finished; call `default`"]
pub struct IndexSwitchBuilder<'b, B: Build>(Result<Cases<'b, B>>);

impl<B: Build> IndexSwitchBuilder<'_, B> {
    /// Builds the region for `value`. If that fails, [`default`](Self::default) returns the error.
    pub fn case<R: Replacement>(self, value: i64, body: impl FnOnce(&mut B) -> Result<R>) -> Self {
        Self(self.0.and_then(|cases| cases.add(Some(value), body)))
    }

    /// Builds the region for all other values, and finishes the op. It fails unless all regions yield
    /// the same types, or if two cases have one value.
    pub fn default<R: Replacement>(self, body: impl FnOnce(&mut B) -> Result<R>) -> Result<IndexSwitch> {
        self.0?.add(None, body)?.finish()
    }
}

struct Cases<'b, B: Build> {
    /// An op's number of regions is fixed, so this one only hosts each region while it is being built.
    draft: Draft<'b, B>,
    values: Vec<i64>,
    regions: Vec<Region>,
    first: Option<Yielded>,
}

impl<B: Build> Cases<'_, B> {
    /// Builds the region for `value`, or the default.
    fn add<R: Replacement>(
        mut self,
        value: Option<i64>,
        body: impl FnOnce(&mut B) -> Result<R>,
    ) -> Result<Self> {
        let yielded = self.draft.fill(0, &[], |b, _| body(b))?;
        match &self.first {
            Some(first) if first.types != yielded.types => {
                let says = |value: Option<i64>| {
                    value.map_or("the default yields".into(), |value| format!("case {value} yields"))
                };
                self.draft
                    .agree(first.side(&says(self.values.first().copied())), yielded.side(&says(value)))?;
            }
            Some(_) => {}
            None => self.first = Some(yielded),
        }
        let region = self.draft.op.region(self.draft.b, 0);
        self.regions.push(self.draft.b.take_region(region));
        self.values.extend(value);
        Ok(self)
    }

    fn finish(self) -> Result<IndexSwitch> {
        let Self { mut draft, values, mut regions, first } = self;
        let (b, host) = (&mut *draft.b, draft.op);
        if let Some(value) = verify::repeated(&values) {
            return Err(host.error(b, format!("has two cases for {value}")));
        }
        // The default was built last, and is the op's first region.
        regions.rotate_right(1);
        let (arg, cases) = ([host.operand(b, 0)], [Some(Attr::dense_array(b, Type::I64, &values))]);
        draft.op = b
            .create(OpState::new(IndexSwitch::op_name()).operands(&arg).properties(&cases).regions(&regions));
        b.erase_op(host);
        Ok(draft.finish(first.as_ref().map_or(&[], |first| &first.types)))
    }
}

impl ExecuteRegion {
    /// Builds an `scf.execute_region` whose results are the values that `body` returns.
    ///
    /// `body` may add blocks. The block that it leaves the insertion point in gets the yield, and any
    /// yield that it builds itself must have the same types. If it fails, nothing is left behind.
    pub fn with<B: Build, R: Replacement>(b: &mut B, body: impl FnOnce(&mut B) -> Result<R>) -> Result<Self> {
        let mut draft = Draft::new::<Self>(b, &[], 1);
        let last = draft.fill(0, &[], |b, _| body(b))?;
        let (ir, op): (&Ir, _) = (draft.b, draft.op);
        for exit in op.region(ir, 0).blocks(ir).filter_map(|block| block.last_op(ir)?.cast::<Yield>(ir)) {
            let early = Yielded { types: exit.operand_types(ir).collect(), location: exit.location(ir) };
            agree(ir, op, early.side("an earlier exit yields"), last.side("the last exit yields"))?;
        }
        Ok(draft.finish(&last.types))
    }
}

macro_rules! opaque_debug {
    ($($builder:ident),*) => {$(
        impl<B: Build> fmt::Debug for $builder<'_, B> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.debug_struct(stringify!($builder)).finish_non_exhaustive()
            }
        }
    )*};
}

opaque_debug!(IfBuilder, ElseBuilder, WhileBuilder, WhileBodyBuilder, IndexSwitchBuilder);

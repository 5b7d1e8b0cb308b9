//! Structured control flow: conditionals and loops that hold their bodies as regions.
//!
//! [`If::on`], [`While::on`], [`For::over`], [`IndexSwitch::on`] and [`ExecuteRegion::with`] take closures
//! for the bodies, and infer the result types from what these yield. Each op's plain `build` leaves its
//! regions without blocks, for a rewrite to move blocks into.

pub(crate) mod build;
pub(crate) mod canonicalize;
mod canonicalize_if;
mod canonicalize_loops;
pub(crate) mod carried;
mod flow;
pub(crate) mod parallel;
pub(crate) mod syntax;
mod syntax_parallel;
pub(crate) mod verify;

use unbraid_ir::interfaces::{
    LoopLike, ReductionLike, RegionBranchLike, RegionFlow, ReturnLike, Speculatable,
};
use unbraid_ir::{Block, Ir, Region, Value, Values, dialect};

pub use self::build::{ElseBuilder, IfBuilder, IndexSwitchBuilder, WhileBodyBuilder, WhileBuilder};
pub use self::parallel::Range;
use crate::checks::{constraint, inside};

constraint! {
    /// What a loop can count in.
    Counter "a signless integer or index" |cx, ty| crate::checks::is_integer_or_index(cx, ty);
    /// What iterations can fill in parts.
    RankedTensor "a ranked tensor" |cx, ty| {
        matches!(ty.kind(cx), unbraid_ir::TypeKind::Tensor { shape: Some(_), .. })
    };
}

dialect! {
    /// The `scf` dialect.
    #[open]
    dialect scf {
        register = |registry| {
            canonicalize::register(registry);
            crate::meaning::control::register_scf(registry);
        };
    }

    /// Runs one of two regions, and has the values that it yields. Without results, `else_region` may be empty.
    #[recursive_effects]
    #[single_block]
    op If(condition: I1, #[region] then_region: Region, #[region] else_region: Region) -> (results: [Any]) {
        implements RegionBranchLike::new();
        implements RegionFlow::ONE_OF.decided_by(flow::arm);
        implements Speculatable::ALWAYS;
        parse = syntax::parse_if;
        print = syntax::print_if;
        verify = verify::if_op;
    }

    /// Counts from `lower_bound` up to but not including `upper_bound`, and carries values from each
    /// iteration to the next. The bounds are signed unless `unsigned_cmp` is set.
    #[recursive_effects]
    #[single_block]
    op For(
        lower_bound: Counter,
        upper_bound: Counter,
        step: Counter,
        init_args: [Any],
        #[attr(name = "unsignedCmp")] unsigned_cmp: Unit,
        #[region] region: Region,
    ) -> (results: [Any]) {
        same type(lower_bound, upper_bound, step);
        implements RegionBranchLike::forwarding("init_args");
        implements RegionFlow::LOOP;
        implements LoopLike::counted(flow::trips_of_for);
        implements Speculatable::when(flow::ends);
        parse = syntax::parse_for;
        print = syntax::print_for;
        verify = verify::for_op;
    }

    /// Runs `before`, and then `after` and `before` again for as long as the [`Condition`] holds.
    #[recursive_effects]
    #[single_block]
    op While(inits: [Any], #[region] before: Region, #[region] after: Region) -> (results: [Any]) {
        implements RegionBranchLike::forwarding("inits");
        implements RegionFlow::WHILE.decided_by(flow::after_condition);
        implements LoopLike::new();
        parse = syntax::parse_while;
        print = syntax::print_while;
        verify = verify::while_op;
    }

    /// Runs the region of the case that equals `arg`, or else the default.
    #[recursive_effects]
    #[single_block]
    op IndexSwitch(
        arg: Index,
        #[attr] cases: [i64],
        #[region] default_region: Region,
        #[region] case_regions: [Region],
    ) -> (results: [Any]) {
        implements RegionBranchLike::new();
        implements RegionFlow::ONE_OF.decided_by(flow::case);
        no_build;
        parse = syntax::parse_index_switch;
        print = syntax::print_index_switch;
        verify = verify::index_switch;
    }

    /// Runs a region once. It may have many blocks, even where the region around it may not.
    #[recursive_effects]
    op ExecuteRegion(#[attr] no_inline: Unit, #[region] region: Region) -> (results: [Any]) {
        implements RegionBranchLike::new();
        implements RegionFlow::ONCE;
        parse = syntax::parse_execute_region;
        print = syntax::print_execute_region;
        verify = verify::execute_region;
    }

    /// Ends the first region of a [`While`]. It passes `args` to the second if `condition` is true, and
    /// otherwise makes them the results.
    #[pure]
    #[terminator]
    op Condition(condition: I1, args: [Any]) {
        implements ReturnLike::new("args");
        format "`(` $condition `)` attr-dict ($args^ `:` type($args))?";
        verify = verify::condition;
    }

    /// Ends a region, and hands values to the op around it.
    #[pure]
    #[terminator]
    op Yield(operands: [Any]) {
        implements ReturnLike::new("operands");
        format "attr-dict ($operands^ `:` type($operands))?";
        verify = verify::yield_op;
    }

    /// Runs its body for each point of a grid, in any order or at once. Each result is one of `init_vals`
    /// combined with what the iterations give to [`Reduce`].
    #[recursive_effects]
    #[single_block]
    op Parallel(
        lower_bounds: [Index],
        upper_bounds: [Index],
        steps: [Index],
        init_vals: [Any],
        #[region] region: Region,
    ) -> (results: [Any]) {
        infer type(results) = |init_vals| init_vals;
        implements LoopLike::counted(|ir, op| flow::trips_of_grid(ir, &op.cast::<Parallel>(ir)?.ranges(ir)));
        implements ReductionLike::new("init_vals");
        parse = syntax_parallel::parse_parallel;
        print = syntax_parallel::print_parallel;
        verify = verify::parallel;
    }

    /// Ends a [`Parallel`]. For each of its operands it has a region, which combines two values into one.
    #[recursive_effects]
    #[single_block]
    #[terminator]
    op Reduce(operands: [Any], #[region] reductions: [Region]) {
        implements ReturnLike::new("operands");
        parse = syntax_parallel::parse_reduce;
        print = syntax_parallel::print_reduce;
        verify = verify::reduce;
    }

    /// Ends a region of a [`Reduce`] with the combined value.
    #[pure]
    #[terminator]
    op ReduceReturn = "reduce.return" (value: Any) {
        implements ReturnLike::new("value");
        format "$value attr-dict `:` type($value)";
        verify = |ir, op| inside::<Reduce>(ir, *op).map(drop);
    }

    /// Runs its body for each point of a grid, as threads would. Each result is one of `outputs` with
    /// the parts that the iterations insert in [`InParallel`].
    #[recursive_effects]
    #[single_block]
    op Forall(
        lower_bounds: [Index],
        upper_bounds: [Index],
        steps: [Index],
        #[attr(name = "staticLowerBound")] static_lower_bounds: [i64],
        #[attr(name = "staticUpperBound")] static_upper_bounds: [i64],
        #[attr(name = "staticStep")] static_steps: [i64],
        outputs: [RankedTensor],
        #[attr] mapping: Option<[Attr]>,
        #[region] region: Region,
    ) -> (results: [Any]) {
        infer type(results) = |outputs| outputs;
        implements RegionBranchLike::forwarding("outputs");
        implements LoopLike::counted(|ir, op| flow::trips_of_grid(ir, &op.cast::<Forall>(ir)?.ranges(ir)));
        parse = syntax_parallel::parse_forall;
        print = syntax_parallel::print_forall;
        verify = verify::forall;
    }

    /// Ends a [`Forall`], and holds the ops that insert into its outputs.
    #[pure]
    #[terminator]
    #[graph_regions]
    #[no_terminator]
    #[single_block]
    op InParallel = "forall.in_parallel" (#[region] region: Region) {
        parse = syntax_parallel::parse_in_parallel;
        print = syntax_parallel::print_in_parallel;
        verify = verify::in_parallel;
    }
}

fn block_of(ir: &Ir, region: Region) -> Block {
    region.entry(ir).expect("this region of an `scf` op has no block yet")
}

/// These panic if a region that must have a block has none, which the verifier rules out.
impl If {
    /// The block that runs if the condition is true.
    pub fn then_block(self, ir: &Ir) -> Block {
        block_of(ir, self.then_region(ir))
    }

    /// The block that runs if the condition is false.
    pub fn else_block(self, ir: &Ir) -> Option<Block> {
        self.else_region(ir).entry(ir)
    }
}

/// These panic if the region has no block, which the verifier rules out.
impl For {
    /// The block that runs in each iteration.
    pub fn body(self, ir: &Ir) -> Block {
        block_of(ir, self.region(ir))
    }

    /// The counter, as the body sees it.
    pub fn induction_var(self, ir: &Ir) -> Value {
        self.body(ir).argument(ir, 0)
    }

    /// The carried values, as the body sees them.
    #[doc(alias = "getRegionIterArgs")]
    pub fn iter_args(self, ir: &Ir) -> Values {
        self.body(ir).arguments(ir).skip(1).collect()
    }
}

/// These panic if the region has no block, which the verifier rules out.
impl While {
    /// The block that ends in the [`Condition`].
    pub fn before_body(self, ir: &Ir) -> Block {
        block_of(ir, self.before(ir))
    }

    /// The block that runs each time that the condition holds.
    pub fn after_body(self, ir: &Ir) -> Block {
        block_of(ir, self.after(ir))
    }
}

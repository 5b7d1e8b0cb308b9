//! Structured control flow: conditionals and loops that hold their bodies as regions.
//!
//! [`If::on`], [`While::on`], [`For::over`], [`IndexSwitch::on`] and [`ExecuteRegion::with`] take closures
//! for the bodies, and infer the result types from what these yield. Each op's plain `build` leaves its
//! regions without blocks, for a rewrite to move blocks into.
//!
//! The other ops of MLIR's `scf`, such as `scf.parallel`, pass through as unknown ops.

mod build;
mod canonicalize;
mod canonicalize_if;
mod canonicalize_loops;
mod syntax;
mod verify;

use unbraid_ir::interfaces::{RegionBranchLike, ReturnLike};
use unbraid_ir::{Block, Ir, Region, Value, Values, dialect};

pub use self::build::{ElseBuilder, IfBuilder, IndexSwitchBuilder, WhileBodyBuilder, WhileBuilder};
use crate::checks::constraint;

constraint! {
    /// What a loop can count in.
    Counter "a signless integer or index" |cx, ty| crate::checks::is_integer_or_index(cx, ty);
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
        parse = syntax::parse_for;
        print = syntax::print_for;
        verify = verify::for_op;
    }

    /// Runs `before`, and then `after` and `before` again for as long as the [`Condition`] holds.
    #[recursive_effects]
    #[single_block]
    op While(inits: [Any], #[region] before: Region, #[region] after: Region) -> (results: [Any]) {
        implements RegionBranchLike::forwarding("inits");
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
        no_build;
        parse = syntax::parse_index_switch;
        print = syntax::print_index_switch;
        verify = verify::index_switch;
    }

    /// Runs a region once. It may have many blocks, even where the region around it may not.
    #[recursive_effects]
    op ExecuteRegion(#[attr] no_inline: Unit, #[region] region: Region) -> (results: [Any]) {
        implements RegionBranchLike::new();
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

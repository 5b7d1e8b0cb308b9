//! The builtin dialect, which every context knows.

use crate::{Block, BlockPoint, Folded, Ir, Location, OpState, Result, TypedOp};

crate::dialect! {
    /// The builtin dialect.
    dialect builtin;

    /// A container of symbols, and the root of a file.
    #[isolated] #[graph_regions] #[no_terminator] #[symbol] #[symbol_table]
    #[doc(alias = "ModuleOp")]
    op Module(
        /// Its name, if it is a symbol itself.
        #[attr] sym_name: Option<SymbolName>,
        /// `public`, `private` or `nested`.
        #[attr] sym_visibility: Option<str>,
        /// The region around [`body`](Self::body).
        #[region] body_region: Region,
    ) {
        format "($sym_name^)? attr-dict-with-keyword $body_region";
        verify = verify_module;
        default_dialect = "builtin";
        no_build;
    }

    /// Stands for a conversion between types that is yet to be given a meaning.
    #[pure]
    #[doc(alias = "UnrealizedConversionCastOp")]
    op UnrealizedConversionCast(inputs: [Any]) -> (outputs: [Any]) {
        format "($inputs^ `:` type($inputs))? `to` type($outputs) attr-dict";
        verify = verify_cast;
        fold = fold_cast;
    }
}

impl Module {
    /// Makes an empty top-level module.
    pub fn new(ir: &mut Ir) -> Self {
        let op = ir.create_top_level(OpState::new(Self::op_name()).empty_regions(1), Location::UNKNOWN);
        let (region, prev) = BlockPoint::End(op.region(ir, 0)).resolve(ir);
        ir.insert_block(ir.regions.arena_of(region), region, prev, std::iter::empty());
        Self { op }
    }

    /// Builds an empty module at the insertion point.
    pub fn build(builder: &mut impl crate::Build, name: Option<&str>) -> Result<Self> {
        let module = Self::build_with(builder, name, None)?;
        builder.create_block(BlockPoint::End(module.body_region(builder)), &[]);
        Ok(module)
    }

    /// The block that holds its ops.
    pub fn body(self, ir: &Ir) -> Block {
        self.body_region(ir).entry(ir).expect("a module that verifies has a block")
    }
}

fn verify_module(ir: &Ir, module: Module) -> Result {
    let body = module.body_region(ir).only_block(ir).ok_or("must have exactly one block")?;
    if body.argument_count(ir) > 0 {
        return Err("must have a block with no arguments".into());
    }
    let attributes = module.attributes(ir).and_then(|attributes| attributes.as_dictionary(ir));
    let mut names = attributes.into_iter().flatten().filter_map(|entry| entry.name.as_str(ir));
    match names.find(|name| !name.contains('.')) {
        Some(name) => {
            Err(format!("can only have attributes with a dialect's prefix, but has `{name}`").into())
        }
        None => Ok(()),
    }
}

fn verify_cast(ir: &Ir, cast: UnrealizedConversionCast) -> Result {
    if cast.result_count(ir) == 0 { Err("must have at least one result".into()) } else { Ok(()) }
}

/// A cast that changes no type is its inputs. One that undoes another cast is that one's inputs.
fn fold_cast(ir: &mut Ir, cast: UnrealizedConversionCast) -> Option<Folded> {
    let gives_results =
        |source: &UnrealizedConversionCast| source.operand_types(ir).eq(cast.result_types(ir));
    let source = Some(cast).filter(gives_results).or_else(|| {
        let earlier: UnrealizedConversionCast = cast.operands(ir).next()?.defined_by(ir)?;
        Some(earlier).filter(|earlier| earlier.results(ir).eq(cast.operands(ir)) && gives_results(earlier))
    })?;
    Some(match source.operand_count(ir) {
        1 => source.operand(ir, 0).into(),
        _ => Folded::Results(source.operands(ir).map(Folded::Value).collect()),
    })
}

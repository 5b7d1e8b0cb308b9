//! The constant that ops compute: one with no operands, or the initializer of a global.
//!
//! Arithmetic on numbers is done here, by the ops' own meanings. What depends on an address becomes one of the
//! few expressions that LLVM leaves to the linker.

use rustc_hash::FxHashMap;
use unbraid_dialects::llvm::{
    self, AddressOf, BlockTag, DsoLocalEquivalent, ExtractValue, GepIndex, GetElementPtr, InsertValue, Node,
    ShuffleVector,
};
use unbraid_ir::{Attr, AttrKind, Block, Datum, Ir, Op, Result, SymbolTable, Type, Value};

use super::{Constant, Form, Size};
use crate::opcodes::{Opcode, Opcodes, Shape, blame, cast_word};
use crate::text::checked_name;
use crate::types::{Types, lanes};

pub(crate) struct Evaluator<'a> {
    pub(super) ir: &'a Ir,
    symbols: SymbolTable,
    /// For each function whose blocks are referred to, the first tag in the block of each tag.
    labels: FxHashMap<Op, FxHashMap<Attr, u64>>,
}

impl<'a> Evaluator<'a> {
    pub(crate) fn new(ir: &'a Ir, symbols: SymbolTable) -> Self {
        Self { ir, symbols, labels: FxHashMap::default() }
    }

    /// `@name`, for a reference to a symbol of the module.
    pub(crate) fn symbol(&self, reference: Attr) -> Result<String> {
        let ir = self.ir;
        match reference.kind(ir) {
            AttrKind::SymbolRef { root, nested: [] } if self.symbols.resolve(ir, reference).is_some() => {
                Ok(joined!("@", checked_name(root.as_bytes(ir).unwrap_or_default())?))
            }
            _ => Err(format!("`{}` names no symbol of the module", reference.display(ir)).into()),
        }
    }

    /// The value of an op whose shape is [`Shape::Constant`].
    pub(crate) fn leaf(&mut self, op: Op) -> Result<Constant<'a>> {
        let (ir, ty) = (self.ir, op.result(self.ir).ty(self.ir));
        let form = match () {
            () if let Some(op) = op.cast::<llvm::Constant>(ir) => return self.literal(op.value(ir), ty),
            () if op.is::<llvm::Undef>(ir) => Form::Undef,
            () if op.is::<llvm::Poison>(ir) => Form::Poison,
            () if let Some(reference) = op.properties(ir).flatten().next() => Form::Address(match () {
                () if op.is::<AddressOf>(ir) => self.symbol(reference)?.into(),
                () if op.is::<DsoLocalEquivalent>(ir) => {
                    joined!("dso_local_equivalent ", &self.symbol(reference)?).into()
                }
                () => self.block_address(reference)?.into(),
            }),
            () => Form::Zero,
        };
        Ok(Constant { ty, form })
    }

    /// The text of the address that a `blockaddress` node names.
    fn block_address(&mut self, target: Attr) -> Result<String> {
        let ir = self.ir;
        let field = |name| Node::of(ir, target).and_then(|node| node.get(ir, name)).unwrap_or(target);
        let name = self.symbol(field("function"))?;
        let label = self.symbols.resolve(ir, field("function")).and_then(|function| {
            let labels = self.labels.entry(function).or_insert_with(|| {
                let blocks = function.regions(ir).flat_map(|body| body.blocks(ir).skip(1));
                let tagged = blocks.filter_map(|block| Some((block, first_tag(ir, block)?)));
                tagged.flat_map(|(block, first)| tags(ir, block).map(move |tag| (tag, first))).collect()
            });
            labels.get(&field("tag")).copied()
        });
        Ok(joined!("blockaddress(", &name, ", %tag", label.ok_or("an entry block has no address")?, ")"))
    }

    /// The value of `root`, which must depend only on constants.
    pub(crate) fn evaluate(
        &mut self,
        root: Value,
        opcodes: &mut Opcodes,
        types: &mut Types<'_>,
    ) -> Result<Constant<'a>> {
        let ir = self.ir;
        // A value that is `None` waits for its operands.
        let (mut pending, mut known) = (vec![root], FxHashMap::<Value, Option<Constant<'a>>>::default());
        while let Some(&value) = pending.last() {
            let op = value.defining_op(ir).ok_or("it needs a constant, and is given a block's argument")?;
            match known.get(&value) {
                None => {
                    known.insert(value, None);
                    pending.extend(op.operands(ir));
                    continue;
                }
                Some(None) => {
                    // The only user takes the value, and so can change it in place.
                    let operand = |operand: Value| {
                        if operand.has_one_use(ir) {
                            known.remove(&operand)?
                        } else {
                            known.get(&operand)?.clone()
                        }
                    };
                    let operands =
                        op.operands(ir).map(operand).collect::<Option<_>>().ok_or("it depends on itself")?;
                    let constant =
                        opcodes.of(ir, op).and_then(|opcode| self.apply(op, opcode, operands, types));
                    known.insert(value, Some(constant.map_err(|cause| blame(ir, op, cause))?));
                }
                Some(Some(_)) => {}
            }
            pending.pop();
        }
        Ok(known.remove(&root).flatten().ok_or("it depends on itself")?)
    }

    fn apply(
        &mut self,
        op: Op,
        opcode: Opcode,
        mut operands: Vec<Constant<'a>>,
        types: &mut Types<'_>,
    ) -> Result<Constant<'a>> {
        let (ir, ty, word) = (self.ir, op.result(self.ir).ty(self.ir), opcode.word);
        let lane = |index: &Constant<'_>| match (datum(ir, index), lanes(ir, op.operand(ir, 0).ty(ir))) {
            (Some(Datum::Int(lane)), Some((length, false))) => lane.to::<u64>().filter(|&lane| lane < length),
            _ => None,
        };
        match opcode.shape {
            Shape::Constant => self.leaf(op),
            _ if let Some(op) = op.cast::<InsertValue>(ir) => {
                let part = operands.swap_remove(1);
                operands.swap_remove(0).with_part(ir, op.position(ir), part)
            }
            _ if let Some(op) = op.cast::<ExtractValue>(ir) => op
                .position(ir)
                .iter()
                .try_fold(operands.swap_remove(0), |whole, &index| whole.part(ir, index as u64)),
            _ if word == "insertelement"
                && let Some(lane) = lane(&operands[2]) =>
            {
                let part = operands.swap_remove(1);
                operands.swap_remove(0).with_part(ir, &[lane as i64], part)
            }
            _ if word == "extractelement"
                && let Some(lane) = lane(&operands[1]) =>
            {
                operands[0].part(ir, lane)
            }
            _ if word == "select"
                && let Some(Datum::Int(condition)) = datum(ir, &operands[0]) =>
            {
                Ok(operands.swap_remove(if condition == 0 { 2 } else { 1 }))
            }
            _ if let Some(op) = op.cast::<ShuffleVector>(ir)
                && let Some((length, false)) = lanes(ir, operands[0].ty) =>
            {
                let picks =
                    (0..).zip(op.mask(ir)).filter(|&(_, &pick)| (0..2 * length as i64).contains(&pick));
                picks.into_iter().try_fold(Constant { ty, form: Form::Poison }, |whole, (lane, &pick)| {
                    let part = operands[(pick as u64 / length) as usize].part(ir, pick as u64 % length)?;
                    whole.with_part(ir, &[lane], part)
                })
            }
            _ if let Some(op) = op.cast::<GetElementPtr>(ir) => {
                let head =
                    joined!("getelementptr", op.no_wrap(ir), " (", &types.spell(op.elem_type(ir))?, ", ");
                let mut given = operands.into_iter();
                let base = given.next();
                let indices = op.constant_indices(ir).iter().filter_map(|&index| match index as i32 {
                    GepIndex::DYNAMIC => given.next(),
                    _ => Some(Constant { ty: Type::I32, form: Form::Integer(index.into()) }),
                });
                Constant::expression(ty, head, base.into_iter().chain(indices).collect(), ")".to_owned())
            }
            _ if let Some(result) = fold(ir, op, &operands) => result,
            Shape::Cast(_) if ty == operands[0].ty => Ok(operands.swap_remove(0)),
            Shape::Cast(_)
                if matches!(word, "trunc" | "ptrtoint" | "inttoptr" | "bitcast" | "addrspacecast") =>
            {
                let head = joined!(cast_word(ir, word, operands[0].ty, ty)?, " (");
                Constant::expression(ty, head, operands, joined!(" to ", &types.spell(ty)?, ")"))
            }
            Shape::Binary(flag) if matches!(word, "add" | "sub" | "xor") => {
                let mut head = word.to_owned();
                flag.put(ir, op, &mut head);
                Constant::expression(ty, head + " (", operands, ")".to_owned())
            }
            _ => Err("it must be a constant here, and LLVM has no constant expression for it".into()),
        }
    }
}

fn tags(ir: &Ir, block: Block) -> impl Iterator<Item = Attr> {
    block.ops(ir).filter_map(|op| Some(op.cast::<BlockTag>(ir)?.tag(ir)))
}

/// The number after which a block with a [`BlockTag`] is named.
pub(crate) fn first_tag(ir: &Ir, block: Block) -> Option<u64> {
    Node::of(ir, tags(ir, block).next()?)?.number(ir, "id")
}

/// A number, or a vector of them.
fn datum(ir: &Ir, constant: &Constant<'_>) -> Option<Datum> {
    match (&constant.form, lanes(ir, constant.ty)) {
        (Form::Poison, _) => Some(Datum::Poison),
        (_, Some((length, false))) => {
            Size { elements: length.saturating_mul(64), depth: 0 }.checked().ok()?;
            let each = (0..length).map(|lane| datum(ir, &constant.part(ir, lane).ok()?));
            Some(Datum::parts(each.collect::<Option<Vec<_>>>()?))
        }
        (Form::Integer(value), _) => Some(Datum::Int(value.clone())),
        (&Form::Float(bits), _) => Some(Datum::Float(bits)),
        (Form::Zero | Form::Undef, _) if constant.ty.integer_width(ir).is_some() => {
            Some(Datum::Int(0.into()))
        }
        (Form::Zero | Form::Undef, _) if constant.ty.as_float(ir).is_some() => Some(Datum::Float(0)),
        _ => None,
    }
}

/// The result of `op`, if its operands and its result are numbers.
fn fold<'a>(ir: &Ir, op: Op, operands: &[Constant<'_>]) -> Option<Result<Constant<'a>>> {
    fn constant<'a>(ir: &Ir, ty: Type, datum: &Datum) -> Option<Result<Constant<'a>>> {
        let form = match (datum, lanes(ir, ty)) {
            (Datum::Poison, _) => Form::Poison,
            (_, Some((length, false))) => {
                let part = |lane| constant(ir, ty.element(ir)?, datum.part(lane));
                let parts = (0..length as usize).map(part).collect::<Option<Vec<_>>>()?;
                let add = |whole: Constant<'a>, (lane, part)| whole.with_part(ir, &[lane], part?);
                return Some((0..).zip(parts).try_fold(Constant { ty, form: Form::Poison }, add));
            }
            (Datum::Int(value), None) => Form::Integer(value.wrap_signed(ty.integer_width(ir)?)),
            (&Datum::Float(bits), None) => Form::Float(bits),
            _ => return None,
        };
        Some(Ok(Constant { ty, form }))
    }
    let operands = operands.iter().map(|operand| datum(ir, operand)).collect::<Option<Vec<_>>>()?;
    constant(ir, op.result(ir).ty(ir), &op.evaluate(ir, &operands).ok()?)
}

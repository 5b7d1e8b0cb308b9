//! The syntax and the verifiers of contractions and outer products.

use unbraid_ir::text::{OpParser, OpPrinter};
use unbraid_ir::{Attr, AttrValue, Context, Ir, Result, Signedness, TypeKind};

use super::shape::{is_vector, outer, scalar, sizes};
use super::verify::{combines, ensure, has_type, same_elements};
use super::*;

const TRAITS: [&str; 3] = ["indexing_maps", "iterator_types", "kind"];

impl Contract {
    /// For `lhs`, `rhs` and `acc`, the dimension of the iteration space that each of theirs follows. It is
    /// `None` only for an op that does not verify.
    pub fn operand_axes(self, ir: &Ir) -> Option<[Vec<usize>; 3]> {
        let axes: Option<Vec<_>> = self.indexing_maps(ir).iter().map(|map| map.result_dimensions()).collect();
        axes?.try_into().ok()
    }

    /// The dimensions of the iteration space. It is `None` only for an op that does not verify.
    pub fn iteration_space(self, ir: &Ir) -> Option<Dimensions> {
        let mut space = vec![None; self.iterator_types(ir).len()];
        for (operand, axes) in self.operands(ir).zip(self.operand_axes(ir)?).take(2) {
            for (axis, dimension) in axes.into_iter().zip(dimensions(ir, operand.ty(ir))) {
                space.get_mut(axis)?.get_or_insert(dimension);
            }
        }
        space.into_iter().collect()
    }
}

/// The iterator types in `array`, which the custom syntax gives as strings.
fn iterator_types(cx: &Context, array: Attr) -> Option<Vec<IteratorType>> {
    let one = |&item: &Attr| {
        IteratorType::from_attr(cx, item).or_else(|| IteratorType::from_keyword(item.as_str(cx)?))
    };
    array.as_array(cx)?.iter().map(one).collect()
}

pub(super) fn parse(p: &mut OpParser<'_, '_>) -> Result {
    let (cx, start) = (p.context(), p.mark());
    let traits = p.attribute()?;
    let operands = p.operands()?;
    p.attr_dict()?;
    for entry in traits.as_dictionary(cx).ok_or_else(|| p.error_at(start, "expected a dictionary"))? {
        let name = entry.name.as_str(cx).ok_or_else(|| p.error_at(start, "expected names in UTF-8"))?;
        p.set_attribute(name, entry.value);
    }
    let types = p.property_at(Contract::ITERATOR_TYPES_SLOT).and_then(|array| iterator_types(cx, array));
    let types = types
        .ok_or_else(|| p.error_at(start, "expected `iterator_types`, each \"parallel\" or \"reduction\""))?;
    p.set_property_at(Contract::ITERATOR_TYPES_SLOT, IteratorTypes::to_attr(cx, types));
    p.expect(":")?;
    let mut types = p.types()?;
    p.expect("into")?;
    let result = p.ty()?;
    types.push(result);
    p.add_result(result);
    p.add_operands(&operands, &types)
}

pub(super) fn print(p: &mut OpPrinter<'_, '_>, op: Contract) {
    let ir = p.ir();
    let words: Vec<_> = op.iterator_types(ir).iter().map(|one| Attr::string(ir, one.keyword())).collect();
    let maps = Maps::to_attr(ir, op.indexing_maps(ir));
    let values = [maps, Attr::array(ir, &words), CombiningKind::to_attr(ir, op.kind(ir))];
    p.write(" ");
    p.attribute(Attr::dictionary(ir, TRAITS.into_iter().zip(values)));
    p.write(" ");
    p.values(op.operands(ir));
    p.attr_dict(op, &TRAITS);
    p.write(" : ");
    p.value_types([op.lhs(ir), op.rhs(ir)]);
    p.write(" into ");
    p.ty(op.result(ir).ty(ir));
}

fn verify_maps(ir: &Ir, op: Contract) -> Result {
    let (maps, loops) = (op.indexing_maps(ir), op.iterator_types(ir).len());
    ensure(ir, op, maps.len() == 3, "needs an indexing map for each operand")?;
    for (index, (map, operand)) in maps.iter().zip(op.operands(ir)).enumerate() {
        let rank = sizes(ir, operand.ty(ir)).len();
        if map.dimensions() != loops
            || map.symbols() != 0
            || map.results().len() != rank
            || !map.is_projected_permutation()
        {
            let wanted = format!("to pick {rank} different dimensions out of {loops}, with no symbols");
            return Err(op.error(ir, format!("needs indexing map #{index} {wanted}")));
        }
    }
    Ok(())
}

pub(super) fn verify(ir: &Ir, op: Contract) -> Result {
    same_elements(ir, *op, op.lhs(ir), op.rhs(ir))?;
    let has_sign = matches!(scalar(ir, op.lhs(ir).ty(ir)).kind(ir),
        TypeKind::Integer { signedness, .. } if signedness != Signedness::Signless);
    ensure(ir, op, !has_sign, "needs signless integers")?;
    verify_maps(ir, op)?;
    let found = op.iteration_space(ir).zip(op.operand_axes(ir));
    let (space, axes) =
        found.ok_or_else(|| op.error(ir, "has a dimension that neither `lhs` nor `rhs` has"))?;
    let mut owners = vec![[false; 3]; space.len()];
    for (index, (operand, axes)) in op.operands(ir).zip(&axes).enumerate() {
        for (&axis, &size) in axes.iter().zip(sizes(ir, operand.ty(ir))) {
            owners[axis][index] = true;
            if size != space[axis].size {
                let other = space[axis].size;
                return Err(op.error(ir, format!("has the sizes {other} and {size} for dimension {axis}")));
            }
        }
    }
    let is_contracted =
        |(&[lhs, rhs, _], kind): (&[bool; 3], _)| lhs && rhs && kind == IteratorType::Reduction;
    let contracted = owners.iter().zip(op.iterator_types(ir)).filter(|&pair| is_contracted(pair)).count();
    ensure(ir, op, contracted > 0, "needs a reduction dimension that `lhs` and `rhs` share")?;
    let result = op.result(ir).ty(ir);
    let fits = is_vector(ir, result) == (contracted < space.len());
    ensure(ir, op, fits, "needs a scalar accumulator exactly if all dimensions are contracted")?;
    combines(ir, *op, op.kind(ir), result)
}

pub(super) fn parse_outer_product(p: &mut OpParser<'_, '_>) -> Result {
    let operands = p.operands()?;
    p.attr_dict()?;
    p.expect(":")?;
    let lhs = p.ty()?;
    p.expect(",")?;
    let rhs = p.ty()?;
    if !is_vector(p.context(), lhs) {
        return Err("expected a vector as the first operand".into());
    }
    let result = outer(p.context(), lhs, rhs);
    p.add_result(result);
    p.add_operands(&operands, &[lhs, rhs, result][..operands.len().clamp(2, 3)])
}

pub(super) fn print_outer_product(p: &mut OpPrinter<'_, '_>, op: OuterProduct) {
    let ir = p.ir();
    p.write(" ");
    p.values(op.operands(ir));
    if op.acc(ir).is_some() {
        let (others, kind) = (op.attributes(ir), CombiningKind::to_attr(ir, op.kind(ir)));
        p.write(" ");
        p.attribute(others.unwrap_or(Attr::EMPTY_DICTIONARY).with_entry(ir, "kind", Some(kind)));
    } else {
        p.attr_dict(op, if op.kind(ir) == CombiningKind::Add { &["kind"] } else { &[] });
    }
    p.write(" : ");
    p.value_types([op.lhs(ir), op.rhs(ir)]);
}

pub(super) fn verify_outer_product(ir: &Ir, op: OuterProduct) -> Result {
    let (lhs, rhs) = (op.lhs(ir).ty(ir), op.rhs(ir).ty(ir));
    if !is_vector(ir, rhs) {
        has_type(ir, *op, "a second operand", op.rhs(ir), scalar(ir, lhs))?;
        return combines(ir, *op, op.kind(ir), lhs);
    }
    same_elements(ir, *op, op.lhs(ir), op.rhs(ir))?;
    ensure(ir, op, sizes(ir, rhs).len() == 1, "needs a second operand that is a scalar or has rank 1")?;
    ensure(
        ir,
        op,
        !lhs.is_scalable(ir) || rhs.is_scalable(ir),
        "cannot have only its first operand scalable",
    )?;
    combines(ir, *op, op.kind(ir), lhs)
}

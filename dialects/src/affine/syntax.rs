//! The syntax of the ops that have no regions.

use unbraid_ir::mixed::IndexListSyntax;
use unbraid_ir::text::{AffineOperands, OpParser, OpPrinter, UnresolvedOperand, UnresolvedOperands};
use unbraid_ir::{AffineExpr, AffineMap, Attr, Op, Result, Type, TypedOp, Value};

use super::applied::sites;
use super::{Applied, DmaStart, LinearizeIndex, Prefetch, Store, VectorLoad, VectorStore, maps};
use crate::checks::counted;
use crate::memref::syntax::{CACHE_HINTS, add_indices, add_place, parse_cache_hints, print_cache_hints};

/// Reads `(%dimensions)[%symbols]` for `map`, and adds them to the op.
pub(super) fn parse_inputs(p: &mut OpParser<'_, '_>, map: &AffineMap) -> Result {
    for (open, close, noun, wanted) in
        [("(", ")", "dimension", map.dimensions()), ("[", "]", "symbol", map.symbols())]
    {
        let (mark, mut list) = (p.mark(), UnresolvedOperands::new());
        if open == "(" || p.peek(open) {
            p.delimited(open, close, |p| p.operand().map(|operand| list.push(operand)))?;
        }
        if list.len() != wanted {
            let (found, wanted) = (counted(list.len(), "operand"), counted(wanted, noun));
            return Err(p.error_at(mark, format!("found {found} for {wanted}")));
        }
        add_indices(p, &list)?;
    }
    Ok(())
}

/// `#map(%dimensions)[%symbols]`.
pub(super) fn print_inputs(p: &mut OpPrinter<'_, '_>, attr: Attr, applied: &Applied) {
    let (dimensions, symbols) = applied.split();
    p.attribute(attr);
    p.write("(");
    p.values(dimensions.iter().copied());
    p.write(")");
    if !symbols.is_empty() {
        p.write("[");
        p.values(symbols.iter().copied());
        p.write("]");
    }
}

pub(super) fn parse_application(p: &mut OpParser<'_, '_>) -> Result {
    let (mark, attr) = (p.mark(), p.attribute()?);
    let map = attr.as_affine_map(p.context()).ok_or_else(|| p.error_at(mark, "expected an affine map"))?;
    parse_inputs(p, map)?;
    p.set_attribute("map", attr);
    p.add_result(Type::INDEX);
    p.attr_dict()
}

pub(super) fn print_application(p: &mut OpPrinter<'_, '_>, op: Op) {
    let ir = p.ir();
    let Some((attr, applied)) = op.property(ir, "map").zip(maps(ir, op).pop()) else {
        return p.use_generic_form();
    };
    p.write(" ");
    print_inputs(p, attr, &applied);
    p.attr_dict(op, &["map"]);
}

pub(super) fn parse_basis(p: &mut OpParser<'_, '_>) -> Result<(UnresolvedOperands, Attr)> {
    let list = IndexListSyntax::PAREN.parse(p)?;
    Ok((list.values, Attr::dense_array(p.context(), Type::I64, &list.statics)))
}

pub(super) fn print_basis(p: &mut OpPrinter<'_, '_>, values: &[Value], statics: Attr) {
    let statics = statics.as_dense_array(p.context()).unwrap_or_default();
    IndexListSyntax::PAREN.print(p, values, statics, &[]);
}

pub(super) fn parse_linearize(p: &mut OpParser<'_, '_>) -> Result {
    if p.eat("disjoint") {
        p.set_property_at(LinearizeIndex::DISJOINT_SLOT, Attr::UNIT);
    }
    let mut digits = UnresolvedOperands::new();
    p.delimited("[", "]", |p| p.operand().map(|digit| digits.push(digit)))?;
    let (values, statics) = p.expect("by").and_then(|()| parse_basis(p))?;
    add_indices(p, &digits).and_then(|()| add_indices(p, &values))?;
    p.set_operand_segments(&[digits.len(), values.len()]);
    p.set_property_at(LinearizeIndex::STATIC_BASIS_SLOT, statics);
    p.attr_dict()?;
    p.expect(":").and_then(|()| p.ty()).map(|ty| p.add_result(ty))
}

pub(super) fn print_linearize(p: &mut OpPrinter<'_, '_>, op: LinearizeIndex) {
    let ir = p.ir();
    p.write(if op.disjoint(ir) { " disjoint [" } else { " [" });
    p.values(op.digits(ir));
    p.write("] by ");
    IndexListSyntax::PAREN.print(p, &op.dynamic_basis(ir), op.static_basis(ir), &[]);
    p.attr_dict(op, &["disjoint", "static_basis", "operandSegmentSizes"]);
    p.write(" : index");
}

/// Gives the op the map `name` with `results`, and returns its operands.
pub(super) fn finish_map(
    p: &mut OpParser<'_, '_>,
    name: &str,
    inputs: &AffineOperands<'_>,
    results: Vec<AffineExpr>,
) -> Vec<UnresolvedOperand> {
    let map = AffineMap::new(inputs.dimensions().len(), inputs.symbols().len(), results);
    p.set_attribute(name, Attr::affine_map(p.context(), &map));
    [inputs.dimensions(), inputs.symbols()].concat()
}

/// Reads `%memref[%i + 1, symbol(%n)]` for the map `name`. It returns the memref, and then the map's operands.
fn parse_place(p: &mut OpParser<'_, '_>, name: &str) -> Result<Vec<UnresolvedOperand>> {
    let (memref, mut inputs, mut results) = (p.operand()?, AffineOperands::default(), Vec::new());
    p.delimited("[", "]", |p| p.affine_expr(&mut inputs).map(|result| results.push(result)))?;
    Ok([memref].into_iter().chain(finish_map(p, name, &inputs, results)).collect())
}

/// The results of the map, with values for its inputs.
pub(super) fn print_results(p: &mut OpPrinter<'_, '_>, applied: &Applied) {
    let (dimensions, symbols) = applied.split();
    p.comma_separated(applied.map().results(), |p, result| p.affine_expr(result, dimensions, symbols));
}

/// Whether [`print_results`] writes what can be read. A value gets the role of its first mention, and a
/// dimension cannot multiply or divide. MLIR reads no `%0#1` as a dimension.
pub(super) fn reads_back(p: &OpPrinter<'_, '_>, applied: &Applied) -> bool {
    let (dimensions, symbols) = applied.split();
    if dimensions.iter().any(|&dimension| p.has_result_number(dimension)) {
        return false;
    }
    symbols.is_empty() || applied.map().results().iter().all(AffineExpr::is_pure_affine) || {
        let symbols: rustc_hash::FxHashSet<&Value> = symbols.iter().collect();
        !dimensions.iter().any(|dimension| symbols.contains(dimension))
    }
}

fn print_place(p: &mut OpPrinter<'_, '_>, memref: Value, indices: &Applied) {
    p.value(memref);
    p.write("[");
    print_results(p, indices);
    p.write("]");
}

pub(super) fn parse_access(p: &mut OpParser<'_, '_>) -> Result {
    let name = p.op_name();
    let is_store = name == Store::op_name() || name == VectorStore::op_name();
    let stored =
        if is_store { Some(p.operand().and_then(|value| p.expect(",").map(|()| value))?) } else { None };
    let place = parse_place(p, "map")?;
    if name == Prefetch::op_name() {
        parse_cache_hints(p)?;
    }
    p.attr_dict()?;
    p.expect(":")?;
    let (mark, memref) = (p.mark(), p.ty()?);
    let mut moved = memref.element(p.context()).ok_or_else(|| p.error_at(mark, "expected a memref type"))?;
    if name == VectorLoad::op_name() || name == VectorStore::op_name() {
        moved = p.expect(",").and_then(|()| p.ty())?;
    }
    match stored {
        Some(value) => p.add_operand(value, moved)?,
        None if name == Prefetch::op_name() => {}
        None => p.add_result(moved),
    }
    p.add_operand(place[0], memref)?;
    add_indices(p, &place[1..])
}

pub(super) fn print_access(p: &mut OpPrinter<'_, '_>, op: Op) {
    let ir = p.ir();
    let Some((site, indices)) = sites(ir, op).next().zip(maps(ir, op).pop().filter(|it| reads_back(p, it)))
    else {
        return p.use_generic_form();
    };
    let memref = op.operand(ir, site.operands.start - 1);
    p.write(" ");
    if site.operands.start == 2 {
        p.value(op.operand(ir, 0));
        p.write(", ");
    }
    print_place(p, memref, &indices);
    if let Some(op) = op.cast::<Prefetch>(ir) {
        print_cache_hints(p, op.is_write(ir), op.locality(ir), op.is_data_cache(ir));
        p.attr_dict(op, &["map", CACHE_HINTS[0], CACHE_HINTS[1], CACHE_HINTS[2]]);
    } else {
        p.attr_dict(op, &["map"]);
    }
    p.write(" : ");
    let read = op.cast::<VectorLoad>(ir).map(|load| load.result(ir));
    p.value_types([memref].into_iter().chain(read).chain(op.cast::<VectorStore>(ir).map(|it| it.value(ir))));
}

pub(super) fn parse_dma(p: &mut OpParser<'_, '_>) -> Result {
    let names = &["src_map", "dst_map", "tag_map"][if p.op_name() == DmaStart::op_name() { 0 } else { 2 }..];
    let mut places = Vec::new();
    for name in names {
        places.push(parse_place(p, name)?);
        p.expect(",")?;
    }
    let rest = p.operands()?;
    // MLIR lets a comma stand where the stride would.
    if names.len() > 1 && rest.len() == 1 {
        p.eat(",");
    }
    for (place, before) in places.iter().zip([":", ",", ","]) {
        p.expect(before).and_then(|()| add_place(p, place))?;
    }
    add_indices(p, &rest)
}

pub(super) fn print_dma(p: &mut OpPrinter<'_, '_>, op: Op) {
    let (ir, all) = (p.ir(), maps(p.ir(), op));
    let attributes =
        op.attributes(ir).and_then(|attributes| attributes.as_dictionary(ir)).unwrap_or_default();
    if attributes.len() != all.len() || !all.iter().all(|it| reads_back(p, it)) {
        return p.use_generic_form();
    }
    let memrefs: Vec<Value> = sites(ir, op).map(|site| op.operand(ir, site.operands.start - 1)).collect();
    p.write(" ");
    for (&memref, indices) in memrefs.iter().zip(&all) {
        print_place(p, memref, indices);
        p.write(", ");
    }
    p.values(op.operands(ir).skip(sites(ir, op).last().map_or(0, |site| site.operands.end)));
    p.write(" : ");
    p.value_types(memrefs);
}

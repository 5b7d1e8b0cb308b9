//! Loads and stores of several rows.

use unbraid_dialects::memref;
use unbraid_dialects::vector::{Load, Store};
use unbraid_ir::{Attr, Build, Builder, Op, OpState, Result, Values};

use super::rows::{Rows, advanced, several_rows};

/// Makes a load or a store, masked or not, once for each row.
pub(super) fn by_rows(b: &mut Builder<'_>, op: Op) -> Result<Vec<Rows>> {
    let base_at = usize::from(op.is::<Store>(b));
    let (mut operands, mut results) = (Rows::of_operands(b, op)?, Rows::for_results(b, op)?);
    let (base, ty) = (op.operand(b, base_at), results.first().unwrap_or(&operands[0]).ty);
    let indices: Values =
        op.operands(b).skip(base_at + 1).take(base.ty(b).rank(b).unwrap_or_default()).collect();
    if (op.is::<Load>(b) || op.is::<Store>(b)) && base.ty(b).element(b) == Some(ty) {
        if op.is::<Store>(b) {
            return memref::Store::build(b, op.operand(b, 0), base, &indices).map(|_| Vec::new());
        }
        let whole = memref::Load::build(b, base, &indices)?.result(b);
        return Ok(vec![Rows::of(b, whole)?]);
    }

    let all = Rows::blank(b, several_rows(b, op)?)?;
    let first = indices
        .len()
        .checked_sub(all.leading.len() + 1)
        .ok_or("its vector has more dimensions than its memref")?;
    let types: Vec<_> = results.iter().map(|rows| rows.row_type).collect();
    let mut properties: Vec<Option<Attr>> = op.properties(b).collect();
    for position in all.positions() {
        let mut inputs: Values =
            operands.iter_mut().map(|rows| rows.row(b, &position)).collect::<Result<_>>()?;
        for (index, &distance) in inputs[base_at + 1 + first..].iter_mut().zip(&position) {
            *index = advanced(b, *index, distance)?;
        }
        let state = OpState::new(op.name(b)).operands(&inputs).results(&types).attributes(op.attributes(b));
        let new = b.create(state.properties(&properties));
        results.iter_mut().zip(new.results(b)).for_each(|(rows, row)| rows.set_row(&position, row));
        // The alignment is that of the first row.
        if let Some(alignment) =
            op.name(b).property_slot("alignment").and_then(|slot| properties.get_mut(slot))
        {
            *alignment = None;
        }
    }
    Ok(results)
}

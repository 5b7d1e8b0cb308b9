//! Ops that cut a tensor into tiles or join them: packing, and Winograd's transforms.

use unbraid_ir::mixed::{self, Mixed, MixedList, Statics};
use unbraid_ir::{Folded, Ir, Op, Result, Type, Value};

use super::indexing::listed;
use super::{
    Pack, UnPack, WinogradFilterTransform, WinogradInputTransform, WinogradOutputTransform, WinogradSizes,
    verify,
};
use crate::checks::{counted, shapes_may_agree};
use crate::shapes::spell;
use crate::tensor::shape_of;

const DYNAMIC: i64 = Type::DYNAMIC;

/// How a [`Pack`] or an [`UnPack`] tiles.
#[derive(PartialEq)]
struct Tiling<'a> {
    outer_order: &'a [i64],
    tiled: &'a [i64],
    tiles: MixedList,
}

macro_rules! tilings {
    ($($op:ident)*) => {$(
        impl $op {
            /// The size of the tiles along each of `inner_dims_pos`.
            pub fn mixed_tiles(self, ir: &Ir) -> MixedList {
                mixed::join(self.static_inner_tiles(ir), self.inner_tiles(ir))
            }

            fn tiling(self, ir: &Ir) -> Tiling<'_> {
                let outer_order = self.outer_dims_perm(ir).unwrap_or_default();
                Tiling { outer_order, tiled: self.inner_dims_pos(ir), tiles: self.mixed_tiles(ir) }
            }

            fn check_tiling(self, ir: &Ir, plain: Value, packed: Value) -> Result {
                mixed::check("tile size", self.static_inner_tiles(ir), self.inner_tiles(ir).len())
                    .and_then(|()| self.tiling(ir).check(shape_of(ir, plain), shape_of(ir, packed)))
                    .map_err(|why| self.error(ir, why))
            }
        }
    )*};
}

tilings!(Pack UnPack);

impl Tiling<'_> {
    fn check(&self, plain: &[i64], packed: &[i64]) -> Result {
        listed("inner_dims_pos", self.tiled, plain.len())?;
        if listed("outer_dims_perm", self.outer_order, plain.len())?.contains(&false)
            && !self.outer_order.is_empty()
        {
            return Err(format!(
                "needs `outer_dims_perm` to be a permutation of {}",
                counted(plain.len(), "dimension")
            )
            .into());
        }
        let tiles: Statics = self.tiles.iter().map(|tile| tile.or_dynamic()).collect();
        if tiles.len() != self.tiled.len() || tiles.iter().any(|&tile| tile != DYNAMIC && tile <= 0) {
            return Err("needs a positive tile size for each of `inner_dims_pos`".into());
        }
        let mut outer = Statics::from_slice(plain);
        for (&dimension, &tile) in self.tiled.iter().zip(&tiles) {
            let size = &mut outer[dimension as usize];
            *size = if *size == DYNAMIC || tile == DYNAMIC {
                DYNAMIC
            } else {
                *size / tile + i64::from(*size % tile != 0)
            };
        }
        if !self.outer_order.is_empty() {
            outer = self.outer_order.iter().map(|&dimension| outer[dimension as usize]).collect();
        }
        if packed.strip_suffix(&tiles[..]).is_some_and(|found| shapes_may_agree(Some(found), Some(&outer))) {
            return Ok(());
        }
        outer.extend(tiles);
        Err(format!("needs the packed shape {}, not {}", spell(&outer), spell(packed)).into())
    }

    /// For each tiled dimension of `plain`, whether its last tile is partial, if that is known.
    fn remainders(&self, ir: &Ir, plain: &[i64]) -> impl Iterator<Item = Option<bool>> {
        self.tiled.iter().zip(&self.tiles).map(move |(&dimension, tile): (_, &Mixed)| {
            let size = Some(plain[dimension as usize]).filter(|&size| size != DYNAMIC)?;
            Some(size.checked_rem(tile.known(ir)?)? != 0)
        })
    }
}

pub(super) fn verify_pack(ir: &Ir, op: Pack) -> Result {
    let source = op.source(ir);
    op.check_tiling(ir, source, op.dest(ir))?;
    match op.padding_value(ir) {
        Some(padding) if Some(padding.ty(ir)) != source.ty(ir).element(ir) => {
            Err(op.error(ir, "needs a padding value of its source's element type"))
        }
        None if op.tiling(ir).remainders(ir, shape_of(ir, source)).any(|partial| partial == Some(true)) => {
            Err(op.error(ir, "has a partial tile, so it needs a padding value"))
        }
        _ => Ok(()),
    }
}

pub(super) fn verify_unpack(ir: &Ir, op: UnPack) -> Result {
    op.check_tiling(ir, op.dest(ir), op.source(ir))
}

/// `origin`, if `op` undoes what made its source of that.
fn undone(ir: &Ir, op: Op, origin: Value, same_tiling: bool) -> Option<Folded> {
    let ty = op.result(ir).ty(ir);
    (same_tiling && origin.ty(ir) == ty && ty.static_shape(ir).is_some()).then(|| origin.into())
}

pub(super) fn fold_pack(ir: &mut Ir, op: Pack) -> Option<Folded> {
    let unpack = op.source(ir).defined_by::<UnPack>(ir)?;
    let tiling = op.tiling(ir);
    // Unpacking drops what was in a partial tile.
    let is_whole = tiling.remainders(ir, shape_of(ir, op.source(ir))).all(|partial| partial == Some(false));
    undone(ir, *op, unpack.source(ir), is_whole && tiling == unpack.tiling(ir))
}

pub(super) fn fold_unpack(ir: &mut Ir, op: UnPack) -> Option<Folded> {
    let pack = op.source(ir).defined_by::<Pack>(ir)?;
    undone(ir, *op, pack.source(ir), op.tiling(ir) == pack.tiling(ir))
}

impl WinogradSizes {
    /// The sizes of an output tile, of the filter, and of an input tile.
    fn sizes(self) -> [i64; 3] {
        let (output, filter) = match self {
            Self::F2x3 => (2, 3),
            Self::F4x3 => (4, 3),
            Self::F2x5 => (2, 5),
        };
        [output, filter, output + filter - 1]
    }
}

/// Checks a transform from rank `FROM` to rank `TO`. `infer` takes both shapes, and gives the output's.
fn verify_transform<const FROM: usize, const TO: usize>(
    ir: &Ir,
    op: Op,
    infer: impl FnOnce([i64; FROM], [i64; TO]) -> Result<[i64; TO]>,
) -> Result {
    let [input, output] = [0, 1].map(|index| op.operand(ir, index));
    let (Ok(from), Ok(to)) = (shape_of(ir, input).try_into(), shape_of(ir, output).try_into()) else {
        return Err(op.error(ir, format!("needs an input of rank {FROM} and an output of rank {TO}")));
    };
    if input.ty(ir).element(ir) != output.ty(ir).element(ir) {
        return Err(op.error(ir, "needs an input and an output of the same element type"));
    }
    let wanted = infer(from, to).map_err(|why| op.error(ir, why))?;
    if !shapes_may_agree(Some(&wanted), Some(&to)) {
        return Err(op.error(ir, format!("needs the output shape {}, not {}", spell(&wanted), spell(&to))));
    }
    verify::destinations(ir, op)
}

pub(super) fn verify_filter_transform(ir: &Ir, op: WinogradFilterTransform) -> Result {
    let [_, filter, tile] = op.fmr(ir).sizes();
    verify_transform(ir, *op, |[filters, height, width, channels], _| {
        if ![[filter, filter], [filter, 1], [1, filter]].contains(&[height, width]) {
            return Err(
                format!("needs a filter of {filter} by {filter}, {filter} by 1 or 1 by {filter}").into()
            );
        }
        let [height, width] = [height, width].map(|size| if size == 1 { 1 } else { tile });
        Ok([height, width, channels, filters])
    })
}

pub(super) fn verify_input_transform(ir: &Ir, op: WinogradInputTransform) -> Result {
    let [output, filter, tile] = op.fmr(ir).sizes();
    verify_transform(ir, *op, |[batch, height, width, channels], to: [i64; 6]| {
        let [rows, columns] = [(height, to[0]), (width, to[1])].map(|(size, own_tile)| match size {
            DYNAMIC => (tile, DYNAMIC),
            _ if own_tile == 1 => (1, size),
            _ => (tile, (size - (filter - 1)) / output),
        });
        Ok([rows.0, columns.0, rows.1, columns.1, batch, channels])
    })
}

pub(super) fn verify_output_transform(ir: &Ir, op: WinogradOutputTransform) -> Result {
    let [output, _, tile] = op.fmr(ir).sizes();
    verify_transform(ir, *op, |[height, width, rows, columns, batch, filters], _| {
        let size = |own_tile: i64, count: i64| match own_tile {
            _ if own_tile == DYNAMIC || count == DYNAMIC => Ok(DYNAMIC),
            1 => Ok(count),
            _ if own_tile == tile => Ok(count.saturating_mul(output)),
            _ => Err(format!("needs tiles of the size {tile} or 1, not {own_tile}")),
        };
        Ok([batch, size(height, rows)?, size(width, columns)?, filters])
    })
}

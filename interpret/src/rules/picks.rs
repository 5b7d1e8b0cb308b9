//! A series of choices that is either random, or the one that a number stands for.

use fastrand::Rng;
use unbraid_ir::{Context, Datum, Type};

use crate::inputs;
use crate::observe::input_type;
use crate::shape::{self, Typed};

/// Every value of an integer of up to this many bits is tried.
pub(super) const SMALL_WIDTH: u32 = 3;
/// One in this many random inputs is poison.
const POISON_ODDS: u8 = 16;

pub(super) struct Picks<'a> {
    /// What is left of the number, whose digits are the choices.
    number: Option<u64>,
    choices: u64,
    rng: &'a mut Rng,
}

impl<'a> Picks<'a> {
    pub(super) fn new(number: Option<u64>, rng: &'a mut Rng) -> Self {
        Self { number, choices: 1, rng }
    }

    /// In how many ways the choices so far could have gone, or `u64::MAX` if too many.
    pub(super) fn choices(&self) -> u64 {
        self.choices
    }

    /// A number below `count`, which is not 0.
    pub(super) fn index(&mut self, count: usize) -> usize {
        let count = count as u64;
        self.choices = self.choices.saturating_mul(count);
        let digits = self.number.unwrap_or_else(|| self.rng.u64(..count));
        self.number = self.number.map(|number| number / count);
        (digits % count) as usize
    }

    pub(super) fn scalar(&mut self, cx: &Context, ty: Type, may_be_poison: bool) -> Option<Datum> {
        let Some(width) = ty.integer_width(cx).filter(|&width| width <= SMALL_WIDTH) else {
            self.choices = u64::MAX;
            let is_poison = may_be_poison && self.rng.u8(..POISON_ODDS) == 0;
            return inputs::random(cx, ty, self.rng)
                .ok()
                .map(|datum| if is_poison { Datum::Poison } else { datum });
        };
        let bits = self.index((1 << width) + usize::from(may_be_poison));
        Some(if bits >> width != 0 { Datum::Poison } else { shape::from_bits(cx, ty, &bits.into()) })
    }

    /// The scalars of arguments of `types`, unless one has none that can be made up.
    pub(super) fn input(&mut self, cx: &Context, types: &[Type]) -> Option<Vec<Typed>> {
        let types: Vec<Type> = types.iter().map(|&ty| input_type(cx, ty)).collect();
        shape::leaf_types(cx, &types)
            .ok()?
            .into_iter()
            .map(|ty| Some((ty, self.scalar(cx, ty, true)?)))
            .collect()
    }
}

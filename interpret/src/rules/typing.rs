//! The types and attributes at which a left side is valid. Only the verifier knows, so it is asked.

use std::rc::Rc;

use fastrand::Rng;
use rustc_hash::FxHashMap;
use unbraid_ir::{Attr, AttrKind, Build, Context, Edit, Ir, OpName, OpState, Type, verify};
use unbraid_patterns::rules::Test;

use super::instance::{Outline, wrap};
use super::picks::SMALL_WIDTH;

/// The most typings of small integers that are tried for one rule, and the most others.
const MAX_SMALL: usize = 32;
const MAX_OTHERS: usize = 16;
/// The most typings of the first ops of a left side that are carried on to the next.
const MAX_PARTIAL: usize = 4_000;
/// An op with more operands and results than this has at most one of another type than the rest.
const MAX_FREE_TYPES: usize = 5;
/// What the number in an enum or in a set of flags may be.
const NUMBERS: [i64; 19] = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 32, 64];

/// The types of the results and then of the operands of a valid op.
pub(super) struct Signature {
    pub(super) results: Vec<Type>,
    pub(super) operands: Vec<Type>,
}

/// A signature for each op of an [`Outline`].
pub(super) type Typing = Vec<Rc<Signature>>;

/// The values to try for each property of an op.
type Examples = Rc<[Vec<Option<Attr>>]>;

pub(super) struct Typist {
    palette: Vec<Type>,
    signatures: FxHashMap<(OpName, usize), Rc<[Rc<Signature>]>>,
    examples: FxHashMap<OpName, Examples>,
}

impl Typist {
    pub(super) fn new(cx: &Context, more: &[Type]) -> Self {
        let mut palette = [1, 2, 3, 8, 32, 64, 128].map(|width| Type::integer(cx, width)).to_vec();
        palette.extend([Type::INDEX, Type::F32, Type::F64, Type::complex(cx, Type::F32)]);
        palette.extend([Type::I1, Type::I8].map(|element| Type::vector(cx, &[2], element)));
        for ty in more {
            palette.extend((!palette.contains(ty)).then_some(ty));
        }
        Self { palette, signatures: FxHashMap::default(), examples: FxHashMap::default() }
    }

    pub(super) fn examples(&mut self, cx: &Context, kind: OpName) -> Examples {
        let all = || (0..kind.property_count()).map(|slot| examples(cx, kind, slot)).collect();
        Rc::clone(self.examples.entry(kind).or_insert_with(all))
    }

    /// The narrowest typings of `outline` in order, and then some of the others.
    pub(super) fn typings(&mut self, ir: &mut Ir, outline: &Outline<'_>, rng: &mut Rng) -> Vec<Typing> {
        let mut typings = vec![Typing::new()];
        for op in &outline.ops {
            let signatures = self.signatures(ir, op.kind, op.operands.len());
            let extended = typings.iter().flat_map(|typing| {
                let wanted = op.result.and_then(|term| outline.type_of(typing, term));
                let fitting = signatures
                    .iter()
                    .filter(move |it| wanted.is_none() || it.results.first() == wanted.as_ref());
                fitting.map(move |signature| typing.iter().chain([signature]).cloned().collect::<Typing>())
            });
            typings = extended.filter(|typing| passes_tests(ir, outline, typing)).collect();
            rng.shuffle(&mut typings);
            typings.sort_by_cached_key(|typing| small_bits(ir, typing).unwrap_or(u32::MAX));
            typings.truncate(MAX_PARTIAL);
        }
        let others = typings.split_off(typings.partition_point(|typing| small_bits(ir, typing).is_some()));
        typings.truncate(MAX_SMALL);
        // Each type gets its turn before any gets a second.
        let (mut unseen, mut rest) = (self.palette.clone(), Vec::new());
        for typing in others {
            let count = unseen.len();
            unseen.retain(|&ty| types(&typing).all(|own| own != ty));
            if unseen.len() < count { typings.push(typing) } else { rest.push(typing) }
        }
        typings.extend(rest.into_iter().take(MAX_OTHERS));
        typings
    }

    fn signatures(&mut self, ir: &mut Ir, kind: OpName, operands: usize) -> Rc<[Rc<Signature>]> {
        if let Some(known) = self.signatures.get(&(kind, operands)) {
            return Rc::clone(known);
        }
        let examples = self.examples(ir, kind);
        let properties: Vec<_> = examples.iter().map(|all| all.first().copied().flatten()).collect();
        let mut valid = |results: usize| -> Vec<_> {
            let split = |all: Vec<Type>| Signature {
                results: all[..results].to_vec(),
                operands: all[results..].to_vec(),
            };
            let all = self.lists(results + operands).into_iter().map(split);
            all.filter(|signature| is_valid(ir, kind, &properties, signature)).map(Rc::new).collect()
        };
        let found = [1, 2, 0].into_iter().map(&mut valid).find(|found| !found.is_empty()).unwrap_or_default();
        Rc::clone(self.signatures.entry((kind, operands)).or_insert(found.into()))
    }

    /// The lists of `length` types in which there are at most two.
    fn lists(&self, length: usize) -> Vec<Vec<Type>> {
        let mut lists: Vec<Vec<Type>> = self.palette.iter().map(|&ty| vec![ty; length]).collect();
        let is_free = length <= MAX_FREE_TYPES;
        let choices = if is_free { 1..1 << length.saturating_sub(1) } else { 0..length };
        for &first in &self.palette {
            for &second in self.palette.iter().filter(|&&second| second != first) {
                for choice in choices.clone() {
                    let is_second =
                        |index: usize| if is_free { choice >> index & 1 != 0 } else { choice == index };
                    lists.push(
                        (0..length).map(|index| if is_second(index) { second } else { first }).collect(),
                    );
                }
            }
        }
        lists
    }
}

fn types(typing: &Typing) -> impl Iterator<Item = Type> {
    typing.iter().flat_map(|signature| signature.results.iter().chain(&signature.operands)).copied()
}

/// The number of bits in all types of `typing`, if each is a small integer.
fn small_bits(cx: &Context, typing: &Typing) -> Option<u32> {
    types(typing).map(|ty| ty.integer_width(cx).filter(|&width| width <= SMALL_WIDTH)).sum()
}

/// Whether the terms that have types so far can pass their tests.
fn passes_tests(cx: &Context, outline: &Outline<'_>, typing: &Typing) -> bool {
    outline.rule.terms().iter().enumerate().all(|(index, term)| {
        let Some(ty) = outline.type_of(typing, index) else { return true };
        let scalar = ty.element_or_self(cx);
        term.tests().iter().all(|test| match test {
            Test::Integer | Test::IntegerIs(_) => scalar == Type::INDEX || scalar.integer_width(cx).is_some(),
            Test::Float | Test::FloatIs(_) => scalar.as_float(cx).is_some(),
            Test::Type(constraint) => constraint.accepts(cx, ty),
            _ => {
                test.other().and_then(|other| outline.type_of(typing, other)).is_none_or(|other| other == ty)
            }
        })
    })
}

fn is_valid(ir: &mut Ir, kind: OpName, properties: &[Option<Attr>], signature: &Signature) -> bool {
    let Signature { results, operands } = signature;
    let module = wrap(ir, operands, results, &mut |b, arguments| {
        Some(b.create(OpState::new(kind).operands(arguments).results(results).properties(properties)))
    });
    module.is_some_and(|module| {
        let is_valid = verify(ir, module).is_ok();
        ir.erase_op(module);
        is_valid
    })
}

/// No value, a unit, and the cases of an enum or a set of flags, as far as the property takes those.
fn examples(cx: &Context, kind: OpName, slot: usize) -> Vec<Option<Attr>> {
    let default = kind.property_default(cx, slot);
    let numbers = |ty| NUMBERS.map(|number| Attr::integer(cx, ty, number));
    let mut all = vec![Attr::UNIT];
    match default.map(|default| default.kind(cx)) {
        Some(AttrKind::Dialect { name, parameters: &[Some(number)] }) if number.ty(cx) == Some(Type::I64) => {
            let is_simple =
                |number: &Attr| number.as_i64(cx).is_some_and(|it| it < 4 || it.count_ones() == 1);
            let flags = |number| Attr::new(cx, AttrKind::Dialect { name, parameters: &[Some(number)] });
            all.extend(numbers(Type::I64).into_iter().filter(is_simple).map(flags));
        }
        _ => all.extend(numbers(Type::I64).into_iter().chain(numbers(Type::I32))),
    }
    let all = all.into_iter().map(Some).filter(|&value| value != default);
    [None].into_iter().chain(all).filter(|&value| kind.accepts_property(cx, slot, value)).collect()
}

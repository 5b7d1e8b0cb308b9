//! Named types that hold themselves.
//!
//! Such a type is a finite tree, just as it is written: inside itself it is only a *reference*, which has
//! its name and no other parameter. So it is immutable and compares like any other type, and a walk over
//! its parts ends. A type has one such tree, since each name is cut short exactly where it recurs.

use rustc_hash::FxHashMap;

use crate::stack::{EXHAUSTED, Recursive, Stack};
use crate::{Attr, Context, ParametricName, Part, Result, Type, TypeKind};

/// How many parts one unfolding may rebuild. Each path through a cycle gives another tree.
const MAX_STEPS: usize = 1 << 20;

/// The kind of a recursive type, and its name.
pub(crate) type Identity = (ParametricName, Attr);

impl TypeKind<'_> {
    pub(crate) fn identity(self) -> Option<Identity> {
        match self {
            Self::Dialect { name, parameters: &[Some(first), ..] } if name.def().recursive => {
                Some((name, first))
            }
            _ => None,
        }
    }

    pub(crate) fn is_reference(self) -> bool {
        matches!(self, Self::Dialect { name, parameters: [Some(_), rest @ ..] }
            if name.def().recursive && rest.iter().all(Option::is_none))
    }
}

/// The reference to `part`, if that is a named recursive type.
fn reference_to(cx: &Context, part: Part) -> Option<Type> {
    let kind = part.as_type()?.kind(cx);
    let (TypeKind::Dialect { parameters, .. }, (name, first)) = (kind, kind.identity()?) else { return None };
    let mut bare = vec![None; parameters.len()];
    bare[0] = Some(first);
    Some(Type::new(cx, TypeKind::Dialect { name, parameters: &bare }))
}

fn map_parts(cx: &Context, part: Part, map: impl FnMut(Part) -> Result<Part>) -> Result<Part> {
    match part {
        Part::Type(ty) => ty.map_parts(cx, map).map(Part::Type),
        Part::Attr(attr) => attr.map_parts(cx, map).map(Part::Attr),
    }
}

impl Type {
    /// The type `inner`, found inside this `#[recursive]` type, as it is on its own: with this type in
    /// place of each reference to it.
    ///
    /// ```
    /// use unbraid_ir::{Context, DialectRegistry, text};
    ///
    /// unbraid_ir::dialect! {
    ///     dialect foo;
    ///     #[recursive]
    ///     type Node { name: str, next: Option<Type> } = "`<` $name (`,` $next^)? `>`";
    /// }
    ///
    /// # fn main() -> unbraid_ir::Result {
    /// let mut registry = DialectRegistry::new();
    /// registry.add::<Dialect>();
    /// let cx = Context::with_registry(registry);
    /// let a = text::parse_type(&cx, r#"!foo.node<"a", !foo.node<"b", !foo.node<"a">>>"#)?;
    /// let b = text::parse_type(&cx, r#"!foo.node<"b", !foo.node<"a", !foo.node<"b">>>"#)?;
    /// let next = a.cast::<Node>(&cx).and_then(|node| node.next(&cx)).unwrap();
    /// assert_eq!(a.unfold(&cx, next)?, b);
    /// # Ok(()) }
    /// ```
    ///
    /// It fails if the result would have more than a million parts.
    pub fn unfold(self, cx: &Context, inner: Type) -> Result<Type> {
        let has_reference = inner.extent(cx).has_reference;
        let Some(reference) = has_reference.then(|| reference_to(cx, Part::Type(self))).flatten() else {
            return Ok(inner);
        };
        let mut unfolder =
            Unfolder { cx, whole: self, reference, around: Vec::new(), steps: 0, stack: Stack::default() };
        Ok(unfolder.part(Part::Type(inner))?.as_type().unwrap_or(inner))
    }
}

struct Unfolder<'a> {
    cx: &'a Context,
    whole: Type,
    reference: Type,
    /// The references to the named types that enclose the current part.
    around: Vec<Type>,
    steps: usize,
    stack: Stack,
}

impl Recursive for Unfolder<'_> {
    fn stack(&mut self) -> &mut Stack {
        &mut self.stack
    }
}

impl Unfolder<'_> {
    fn part(&mut self, part: Part) -> Result<Part> {
        // A named type that encloses this part and recurs in it is in a cycle, so a reference is near.
        if !part.extent(self.cx).has_reference {
            return Ok(part);
        }
        self.steps += 1;
        if self.steps > MAX_STEPS {
            return Err(format!("a recursive type unfolds to more than {MAX_STEPS} parts").into());
        }
        let (outer, reference) = (self.around.len(), reference_to(self.cx, part));
        if let Some(reference) = reference.filter(|reference| self.around.contains(reference)) {
            return Ok(Part::Type(reference));
        }
        let part = if reference == Some(self.reference) { Part::Type(self.whole) } else { part };
        self.around.extend(reference);
        let mapped = self.descend(|this| map_parts(this.cx, part, |inner| this.part(inner)));
        self.around.truncate(outer);
        mapped.ok_or(EXHAUSTED)?
    }
}

/// The body that each name has been given in one file.
#[derive(Default)]
pub(crate) struct Bodies {
    by_name: FxHashMap<Identity, Part>,
    outlines: FxHashMap<Part, Part>,
    stack: Stack,
}

impl Recursive for Bodies {
    fn stack(&mut self) -> &mut Stack {
        &mut self.stack
    }
}

impl Bodies {
    /// Notes the body of `ty`, and fails if its name had another.
    pub(crate) fn define(&mut self, cx: &Context, ty: Type) -> Result {
        let Some(identity) = ty.kind(cx).identity().filter(|_| !ty.kind(cx).is_reference()) else {
            return Ok(());
        };
        let body = map_parts(cx, Part::Type(ty), |inner| self.outline(cx, inner))?;
        if *self.by_name.entry(identity).or_insert(body) == body {
            return Ok(());
        }
        Err(format!("the type named {} already has another body", identity.1.display(cx)).into())
    }

    /// Takes in the bodies of `other`, unless one contradicts a body here. It then changes nothing.
    pub(crate) fn absorb(&mut self, other: Self) -> bool {
        let agrees =
            other.by_name.iter().all(|(name, body)| self.by_name.get(name).is_none_or(|own| own == body));
        if agrees {
            self.by_name.extend(other.by_name);
        }
        agrees
    }

    /// `part` with a reference for each named type, which is the same wherever a cycle is entered.
    fn outline(&mut self, cx: &Context, part: Part) -> Result<Part> {
        if let Some(&known) = self.outlines.get(&part) {
            return Ok(known);
        }
        let outline = match reference_to(cx, part) {
            Some(reference) => Part::Type(reference),
            None => self
                .descend(|this| map_parts(cx, part, |inner| this.outline(cx, inner)))
                .ok_or(EXHAUSTED)??,
        };
        self.outlines.insert(part, outline);
        Ok(outline)
    }
}

//! Rebuilding a type or an attribute with other parts. Only one level is mapped, so the caller owns the
//! recursion, and with it the cache that shared parts need.

use crate::{Attr, AttrKind, Context, Location, LocationKind, NamedAttr, Opaque, Part, Type, TypeKind};

const SORT: &str = "`map_parts` must map a type to a type, and an attribute to an attribute";

struct Mapper<F>(F);

impl<E, F: FnMut(Part) -> Result<Part, E>> Mapper<F> {
    fn ty(&mut self, ty: Type) -> Result<Type, E> {
        Ok(self.0(Part::Type(ty))?.as_type().expect(SORT))
    }

    fn attr(&mut self, attr: Attr) -> Result<Attr, E> {
        Ok(self.0(Part::Attr(attr))?.as_attr().expect(SORT))
    }

    fn types(&mut self, types: &[Type]) -> Result<Vec<Type>, E> {
        types.iter().map(|&ty| self.ty(ty)).collect()
    }

    fn optional_type(&mut self, ty: Option<Type>) -> Result<Option<Type>, E> {
        ty.map(|ty| self.ty(ty)).transpose()
    }

    fn optional(&mut self, attr: Option<Attr>) -> Result<Option<Attr>, E> {
        attr.map(|attr| self.attr(attr)).transpose()
    }

    fn parameters(&mut self, parameters: &[Option<Attr>]) -> Result<Vec<Option<Attr>>, E> {
        parameters.iter().map(|&parameter| self.optional(parameter)).collect()
    }

    fn opaque(&mut self, opaque: &Opaque) -> Result<Opaque, E> {
        let mut opaque = opaque.clone();
        for mention in &mut opaque.mentions {
            mention.part = match mention.part {
                Part::Type(ty) => Part::Type(self.ty(ty)?),
                Part::Attr(attr) => Part::Attr(self.attr(attr)?),
            };
        }
        Ok(opaque)
    }

    fn location(&mut self, cx: &Context, kind: &LocationKind) -> Result<Attr, E> {
        let mut kind = kind.clone();
        let inner: Vec<&mut Location> = match &mut kind {
            LocationKind::Unknown | LocationKind::File { .. } => vec![],
            LocationKind::Name { child, .. } => vec![child],
            LocationKind::CallSite { callee, caller } => vec![callee, caller],
            LocationKind::Fused { locations, metadata } => {
                *metadata = self.optional(*metadata)?;
                locations.iter_mut().collect()
            }
        };
        for location in inner {
            let mapped = Location::from_attr(cx, self.attr(location.to_attr(cx))?);
            *location = mapped.expect("`map_parts` must map a location to a location");
        }
        Ok(Location::new(cx, kind).to_attr(cx))
    }
}

impl Type {
    /// This type with each type and attribute directly inside it replaced by what `map` returns for it.
    ///
    /// ```
    /// use unbraid_ir::{Context, Part, Type};
    ///
    /// let cx = Context::new();
    /// let lower = |part| Ok::<_, ()>(if part == Part::Type(Type::INDEX) { Part::Type(Type::I64) } else { part });
    /// let lowered = Type::tuple(&cx, &[Type::INDEX, Type::F32]).map_parts(&cx, lower);
    /// assert_eq!(lowered, Ok(Type::tuple(&cx, &[Type::I64, Type::F32])));
    /// ```
    ///
    /// # Panics
    /// If `map` turns a type into an attribute, or the other way round.
    #[doc(alias = "replaceImmediateSubElements")]
    pub fn map_parts<E>(self, cx: &Context, map: impl FnMut(Part) -> Result<Part, E>) -> Result<Type, E> {
        let mut map = Mapper(map);
        let new = |kind: TypeKind<'_>| Type::new(cx, kind);
        Ok(match self.kind(cx) {
            TypeKind::Integer { .. } | TypeKind::Index | TypeKind::Float(_) | TypeKind::None => self,
            TypeKind::Complex(element) => Type::complex(cx, map.ty(element)?),
            TypeKind::Tuple(fields) => Type::tuple(cx, &map.types(fields)?),
            TypeKind::Function { inputs, results } => {
                Type::function(cx, &map.types(inputs)?, &map.types(results)?)
            }
            TypeKind::Vector { element, .. } => self.with_element(cx, map.ty(element)?),
            TypeKind::Tensor { shape, element, encoding } => {
                new(TypeKind::Tensor { shape, element: map.ty(element)?, encoding: map.optional(encoding)? })
            }
            TypeKind::MemRef { shape, element, layout, memory_space } => new(TypeKind::MemRef {
                shape,
                element: map.ty(element)?,
                layout: map.optional(layout)?,
                memory_space: map.optional(memory_space)?,
            }),
            TypeKind::Dialect { name, parameters } => {
                new(TypeKind::Dialect { name, parameters: &map.parameters(parameters)? })
            }
            TypeKind::Opaque(opaque) => new(TypeKind::Opaque(&map.opaque(opaque)?)),
        })
    }
}

impl Attr {
    /// This attribute with each type and attribute directly inside it replaced by what `map` returns for it.
    ///
    /// Names stay as they are, and so do the types of numbers and of elements, which decide what their bits
    /// mean. A `distinct` attribute keeps its id, so two uses of it still agree.
    ///
    /// # Panics
    /// If `map` turns a type into an attribute or the other way round, or a location into something else.
    #[doc(alias = "replaceImmediateSubElements")]
    pub fn map_parts<E>(self, cx: &Context, map: impl FnMut(Part) -> Result<Part, E>) -> Result<Attr, E> {
        let mut map = Mapper(map);
        let new = |kind: AttrKind<'_>| Attr::new(cx, kind);
        Ok(match self.kind(cx) {
            AttrKind::String { bytes, ty } => new(AttrKind::String { bytes, ty: map.optional_type(ty)? }),
            AttrKind::Type(ty) => Attr::from_type(cx, map.ty(ty)?),
            AttrKind::Array(items) => {
                Attr::array(cx, &items.iter().map(|&item| map.attr(item)).collect::<Result<Vec<_>, E>>()?)
            }
            AttrKind::Dictionary(entries) => {
                let entry = |entry: &NamedAttr| Ok(NamedAttr { value: map.attr(entry.value)?, ..*entry });
                new(AttrKind::Dictionary(&entries.iter().map(entry).collect::<Result<Vec<_>, E>>()?))
            }
            AttrKind::Distinct { id, referenced } => {
                new(AttrKind::Distinct { id, referenced: map.attr(referenced)? })
            }
            AttrKind::Location(kind) => map.location(cx, kind)?,
            AttrKind::Dialect { name, parameters } => {
                new(AttrKind::Dialect { name, parameters: &map.parameters(parameters)? })
            }
            AttrKind::Opaque { body, ty } => {
                new(AttrKind::Opaque { body: &map.opaque(body)?, ty: map.optional_type(ty)? })
            }
            _ => self,
        })
    }
}

//! How large a type is: its rank, its number of elements and its bits. No answer overflows.

use crate::{Context, Type, TypeKind};

impl Type {
    /// The number of dimensions of a vector, or of a ranked tensor or memref.
    #[inline]
    #[doc(alias = "getRank")]
    pub fn rank(self, cx: &Context) -> Option<usize> {
        self.shape(cx).map(<[i64]>::len)
    }

    /// The [`shape`](Self::shape), if it is the same in every run: no dimension is dynamic or scalable.
    #[doc(alias = "hasStaticShape")]
    pub fn static_shape(self, cx: &Context) -> Option<&[i64]> {
        self.shape(cx).filter(|shape| !shape.contains(&Self::DYNAMIC) && !self.is_scalable(cx))
    }

    /// The number of elements of a type with a [static shape](Self::static_shape), if it fits.
    ///
    /// ```
    /// use unbraid_ir::{Context, Type};
    ///
    /// let cx = Context::new();
    /// assert_eq!(Type::vector(&cx, &[2, 3], Type::F32).element_count(&cx), Some(6));
    /// assert_eq!(Type::tensor(&cx, &[2, Type::DYNAMIC], Type::F32).element_count(&cx), None);
    /// ```
    #[doc(alias = "getNumElements")]
    pub fn element_count(self, cx: &Context) -> Option<u64> {
        let shape = self.static_shape(cx)?;
        if shape.contains(&0) {
            return Some(0);
        }
        shape.iter().try_fold(1_u64, |count, &size| count.checked_mul(size.try_into().ok()?))
    }

    /// Whether it is a vector with a scalable dimension, such as `vector<[4]xf32>`.
    pub fn is_scalable(self, cx: &Context) -> bool {
        matches!(self.kind(cx), TypeKind::Vector { scalable, .. } if scalable.contains(&true))
    }

    /// The element type of a vector, tensor or memref. Any other type is its own.
    #[inline]
    #[doc(alias = "getElementTypeOrSelf")]
    pub fn element_or_self(self, cx: &Context) -> Type {
        self.element(cx).unwrap_or(self)
    }

    /// The number of bits of an integer or float type. That of `index` depends on the target.
    #[inline]
    #[doc(alias = "getIntOrFloatBitWidth")]
    pub fn bit_width(self, cx: &Context) -> Option<u32> {
        match self.kind(cx) {
            TypeKind::Integer { width, .. } => Some(width),
            TypeKind::Float(format) => Some(format.width()),
            _ => None,
        }
    }
}

//! Type converters for unbraid, with 1→N mappings and materializations.
//!
//! A [`TypeConverter`] says which *pieces* each type becomes: one type, several, or none. It also holds
//! the *materializations*, which build the pieces from a value and a value from its pieces, wherever
//! converted code meets code that was not converted. A [`OneToNTypeConverter`] derives all of that for
//! struct-like types from one level's fields.
//!
//! A value's pieces always stand where the value stood, depth first and left to right.
//!
//! ```
//! use unbraid_ir::{Context, Type};
//! use unbraid_typeconv::TypeConverter;
//!
//! let mut types = TypeConverter::identity();
//! types.add_conversion(|_, ty| Ok((ty == Type::I128).then_some([Type::I64; 2])));
//!
//! let cx = Context::new();
//! let mapping = types.convert_types(&cx, &[Type::I1, Type::I128])?;
//! assert_eq!(mapping.converted_types(), [Type::I1, Type::I64, Type::I64]);
//! assert_eq!(mapping.range(1), 1..3);
//! # Ok::<(), unbraid_ir::Diagnostic>(())
//! ```

#![forbid(unsafe_code)]

mod aggregate;
mod cache;
mod converter;
mod mapping;
mod materialize;
mod rule;
mod signature;
mod type_list;

pub use self::aggregate::OneToNTypeConverter;
pub use self::converter::TypeConverter;
pub use self::mapping::OneToNTypeMapping;
pub use self::rule::{TypeContext, TypeRule};
pub use self::signature::{InputMapping, SignatureConversion};
pub use self::type_list::display_types;

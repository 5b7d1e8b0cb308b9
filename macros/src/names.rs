//! Spelling names, and suggesting the right one.

use proc_macro2::Span;
use syn::Ident;
use syn::ext::IdentExt;
use syn::spanned::Spanned;
pub(crate) use unbraid_spec::names::{is_keyword, snake_case, suggestion};

/// The name without its `r#`.
pub(crate) fn plain(ident: &Ident) -> String {
    ident.unraw().to_string()
}

/// A span for generated code whose errors point at `cause`, and whose variables are still the macro's own.
pub(crate) fn blame(cause: &impl Spanned) -> Span {
    Span::call_site().located_at(cause.span())
}

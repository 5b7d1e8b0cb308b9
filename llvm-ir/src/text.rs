//! Appending to the output without the formatting machinery, and LLVM's way to quote.
//!
//! Whatever a user wrote reaches the output through [`Quoted`] or [`Name`], so it stays text.

use std::rc::Rc;

/// Appends each [`Piece`] to a string.
macro_rules! put {
    ($out:expr, $($piece:expr),+ $(,)?) => {{
        $($crate::text::Piece::put($piece, &mut $out);)+
    }};
}

/// A new string of these [`Piece`]s.
macro_rules! joined {
    ($($piece:expr),+ $(,)?) => {{
        let mut text = String::new();
        put!(text, $($piece),+);
        text
    }};
}

/// Something that can be appended to the output.
pub(crate) trait Piece {
    fn put(self, out: &mut String);
}

macro_rules! pieces {
    ($($ty:ty => |$this:pat_param, $out:ident| $body:expr;)*) => {$(
        impl Piece for $ty {
            #[inline]
            fn put(self, $out: &mut String) {
                let $this = self;
                $body
            }
        }
    )*};
}

/// A string literal.
#[derive(Clone, Copy)]
pub(crate) struct Quoted<'a>(pub(crate) &'a [u8]);

/// The name of a symbol or a type, after its sigil. It is quoted if it must be.
#[derive(Clone, Copy)]
pub(crate) struct Name<'a>(pub(crate) &'a [u8]);

/// The low digits of a number in hexadecimal: the number, and how many.
pub(crate) struct Hex(pub(crate) u128, pub(crate) u32);

pieces! {
    &str => |text, out| out.push_str(text);
    &String => |text, out| out.push_str(text);
    &Rc<str> => |text, out| out.push_str(text);
    u32 => |number, out| u64::from(number).put(out);
    u64 => |number, out| {
        if number >= 10 {
            (number / 10).put(out);
        }
        out.push(char::from(b'0' + (number % 10) as u8));
    };
    i64 => |number, out| put!(*out, when(number < 0, "-"), number.unsigned_abs());
    Hex => |Hex(number, digits), out| {
        let digit = |place: u32| char::from(b"0123456789ABCDEF"[(number >> (4 * place)) as usize % 16]);
        out.extend((0..digits).rev().map(digit));
    };
    Quoted<'_> => |Quoted(bytes), out| {
        out.push('"');
        let is_plain = |byte: u8| matches!(byte, b' '..=b'~') & (byte != b'"') & (byte != b'\\');
        match str::from_utf8(bytes) {
            Ok(text) if bytes.iter().fold(true, |all, &byte| all & is_plain(byte)) => out.push_str(text),
            _ => bytes.iter().for_each(|&byte| {
                if is_plain(byte) { out.push(byte.into()) } else { put!(*out, "\\", Hex(byte.into(), 2)) }
            }),
        }
        out.push('"');
    };
    Name<'_> => |Name(bytes), out| {
        let is_plain = |byte: u8| byte.is_ascii_alphanumeric() | matches!(byte, b'_' | b'.' | b'-');
        let is_bare = bytes.first().is_some_and(|&first| !first.is_ascii_digit() && first != b'-')
            && bytes.iter().fold(true, |all, &byte| all & is_plain(byte));
        match str::from_utf8(bytes) {
            Ok(text) if is_bare => out.push_str(text),
            _ => Quoted(bytes).put(out),
        }
    };
}

impl<T: Piece> Piece for Option<T> {
    #[inline]
    fn put(self, out: &mut String) {
        if let Some(piece) = self {
            piece.put(out);
        }
    }
}

impl<A: Piece, B: Piece> Piece for (A, B) {
    #[inline]
    fn put(self, out: &mut String) {
        put!(*out, self.0, self.1);
    }
}

impl<A: Piece, B: Piece, C: Piece> Piece for (A, B, C) {
    #[inline]
    fn put(self, out: &mut String) {
        put!(*out, self.0, self.1, self.2);
    }
}

/// Pieces with commas between them.
pub(crate) struct List<I>(pub(crate) I);

impl<I: IntoIterator<Item: Piece>> Piece for List<I> {
    fn put(self, out: &mut String) {
        for (index, item) in self.0.into_iter().enumerate() {
            put!(*out, comma(index), item);
        }
    }
}

/// `text` if `condition` holds, and otherwise nothing.
#[inline]
pub(crate) fn when(condition: bool, text: &str) -> Option<&str> {
    condition.then_some(text)
}

/// What stands before the item of a list at `index`.
#[inline]
pub(crate) fn comma(index: usize) -> Option<&'static str> {
    when(index != 0, ", ")
}

pub(crate) fn quoted(text: &str) -> Quoted<'_> {
    Quoted(text.as_bytes())
}

/// `name` as a [`Name`], unless LLVM has no way to write it.
pub(crate) fn checked_name(name: &[u8]) -> unbraid_ir::Result<Name<'_>> {
    if name.is_empty() || name.contains(&0) {
        return Err("a name cannot be empty or hold a NUL byte".into());
    }
    Ok(Name(name))
}

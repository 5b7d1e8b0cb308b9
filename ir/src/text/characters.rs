//! Which bytes make up which tokens. The reader and the writer agree because both ask here.

const DIGIT: u8 = 1;
/// Starts a bare identifier.
const LETTER: u8 = 2;
/// Continues a bare identifier.
const WORD: u8 = 4;
/// Is part of a name after `%`, `^`, `#` or `!`.
const NAME: u8 = 8;
const SPACE: u8 = 16;

static CLASSES: [u8; 256] = {
    let (mut classes, mut byte) = ([0; 256], 0);
    while byte < 256 {
        classes[byte] = match byte as u8 {
            b'0'..=b'9' => DIGIT | WORD | NAME,
            b'a'..=b'z' | b'A'..=b'Z' | b'_' => LETTER | WORD | NAME,
            b'$' | b'.' => WORD | NAME,
            b'-' => NAME,
            b' ' | b'\t' | b'\n' | b'\r' => SPACE,
            _ => 0,
        };
        byte += 1;
    }
    classes
};

macro_rules! tests {
    ($($test:ident $class:ident;)*) => {$(
        #[inline(always)]
        pub(super) fn $test(byte: u8) -> bool {
            CLASSES[usize::from(byte)] & $class != 0
        }
    )*};
}

tests! {
    is_digit DIGIT;
    is_letter LETTER;
    is_word WORD;
    is_name NAME;
    is_space SPACE;
}

/// Whether `text` can be written without quotes.
#[inline]
pub(super) fn is_bare_identifier(text: &[u8]) -> bool {
    text.first().is_some_and(|&first| is_letter(first)) && text.iter().all(|&byte| is_word(byte))
}

/// Whether the `body` of a dialect's type or attribute is written `dialect.body`, and not `dialect<body>`.
pub(super) fn follows_a_dot(body: &[u8]) -> bool {
    let name = body.iter().take_while(|&&byte| is_word(byte) && byte != b'$').count();
    body.first().is_some_and(u8::is_ascii_alphabetic) && matches!(body[name..], [] | [b'<', .., b'>'])
}

/// The bytes that pairs of hexadecimal digits stand for.
pub(super) fn from_hex(digits: &[u8]) -> Option<Vec<u8>> {
    let (pairs, []) = digits.as_chunks() else { return None };
    pairs.iter().map(|&[high, low]| hex_pair(high, low)).collect()
}

#[inline]
pub(super) fn hex_pair(high: u8, low: u8) -> Option<u8> {
    Some((char::from(high).to_digit(16)? << 4 | char::from(low).to_digit(16)?) as u8)
}

#[inline]
pub(super) fn hex_digits(byte: u8) -> [u8; 2] {
    [byte >> 4, byte & 15].map(|digit| b"0123456789ABCDEF"[usize::from(digit)])
}

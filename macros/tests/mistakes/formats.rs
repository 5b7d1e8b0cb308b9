//! Mistakes in assembly formats.

use renamed::dialect;

mod unknown_variable {
    super::dialect! {
        dialect d;
        op A(values: [I1]) {
            format "$value attr-dict";
        }
    }
}

mod missing_operand {
    super::dialect! {
        dialect d;
        op A(a: I1, b: I1) {
            format "$a attr-dict";
        }
    }
}

mod missing_attr_dict {
    super::dialect! {
        dialect d;
        op A(a: I1) {
            format "$a";
        }
    }
}

mod operand_twice {
    super::dialect! {
        dialect d;
        op A(a: I1) {
            format "$a $a attr-dict";
        }
    }
}

mod bare_keyword {
    super::dialect! {
        dialect d;
        op A(a: I1) {
            format "$a to attr-dict";
        }
    }
}

mod bare_punctuation {
    super::dialect! {
        dialect d;
        op A(a: I1) {
            format "$a, attr-dict";
        }
    }
}

mod two_tokens_in_a_literal {
    super::dialect! {
        dialect d;
        op A(a: I1) {
            format "`set(` $a `)` attr-dict";
        }
    }
}

mod result_as_variable {
    super::dialect! {
        dialect d;
        op A() -> (r: I1) {
            format "$r attr-dict";
        }
    }
}

mod no_anchor {
    super::dialect! {
        dialect d;
        op A(a: Option<I1>) {
            format "(`if` $a)? attr-dict";
        }
    }
}

mod anchor_never_absent {
    super::dialect! {
        dialect d;
        op A(#[attr] n: u32) {
            format "(`n` $n^)? attr-dict";
        }
    }
}

mod required_in_a_group {
    super::dialect! {
        dialect d;
        op A(a: Option<I1>, b: I1) {
            format "($a^ `,` $b)? attr-dict";
        }
    }
}

mod unit_outside_a_group {
    super::dialect! {
        dialect d;
        op A(#[attr] fast: Unit) {
            format "$fast attr-dict";
        }
    }
}

mod clause_without_literal {
    super::dialect! {
        dialect d;
        op A(a: Option<I1>) {
            format "oilist($a) attr-dict";
        }
    }
}

mod operands_with_segments {
    super::dialect! {
        dialect d;
        op A(a: [I1], b: [I1]) {
            format "operands attr-dict";
        }
    }
}

mod reference_too_early {
    super::dialect! {
        dialect d;
        op A(a: I1) {
            format "custom<X>(ref($a)) $a attr-dict";
        }
    }
}

mod missing_parameter {
    super::dialect! {
        dialect d;
        type T { a: Type, b: u32 } = "`<` $a `>`";
    }
}

mod dictionary_before_region {
    super::dialect! {
        dialect d;
        op A(#[region] body: Region) {
            format "attr-dict $body";
        }
    }
}

mod list_before_comma {
    super::dialect! {
        dialect d;
        op A(a: [I1], b: I1) {
            format "$a `,` $b attr-dict";
        }
    }
}

mod attribute_before_colon {
    super::dialect! {
        dialect d;
        op A(#[attr] a: Attr) -> (r: Any) {
            format "$a attr-dict `:` type($r)";
        }
    }
}

fn main() {}

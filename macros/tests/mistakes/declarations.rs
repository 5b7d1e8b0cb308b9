//! Mistakes in declarations.

use renamed::dialect;

mod no_header {
    super::dialect! {
        op A;
    }
}

mod unknown_declaration {
    super::dialect! {
        dialect d;
        struct A;
    }
}

mod unknown_trait {
    super::dialect! {
        dialect d;
        #[pur] op A;
    }
}

mod unknown_clause {
    super::dialect! {
        dialect d;
        op A { verfy = f; }
    }
}

mod missing_semicolon {
    super::dialect! {
        dialect d;
        op A { no_build fold = f; }
    }
}

mod unnamed_result {
    super::dialect! {
        dialect d;
        op A() -> Any;
    }
}

mod value_as_constraint {
    super::dialect! {
        dialect d;
        op A(x: Value);
    }
}

mod unmarked_attribute {
    super::dialect! {
        dialect d;
        op A(index: u32);
    }
}

mod unmarked_region {
    super::dialect! {
        dialect d;
        op A(body: Region);
    }
}

mod vec_as_list {
    super::dialect! {
        dialect d;
        op A(xs: Vec<Any>);
    }
}

mod same_field_twice {
    super::dialect! {
        dialect d;
        op A(x: Any) -> (x: Any);
    }
}

mod same_name_twice {
    super::dialect! {
        dialect d;
        op A; op B = "a";
    }
}

mod variadic_not_last {
    super::dialect! {
        dialect d;
        op A(#[successor] rest: [Block], #[successor] last: Block);
    }
}

mod optional_with_default {
    super::dialect! {
        dialect d;
        op A(#[attr(default = 1)] n: Option<u32>);
    }
}

mod misspelled_in_same {
    super::dialect! {
        dialect d;
        op A(lhs: Any, rhs: Any) { same type(lhs, rsh); }
    }
}

mod misspelled_in_rule {
    super::dialect! {
        dialect d;
        op A(input: Any) -> (r: Any) { infer type(r) = |cx, inptu| inptu; }
    }
}

mod rule_is_a_path {
    super::dialect! {
        dialect d;
        op A(x: Any) -> (r: Any) { infer type(r) = f; }
    }
}

mod parse_without_print {
    super::dialect! {
        dialect d;
        op A { parse = f; }
    }
}

mod format_and_hook {
    super::dialect! {
        dialect d;
        op A { format "attr-dict"; print = f; }
    }
}

mod symbol_without_name {
    super::dialect! {
        dialect d;
        #[symbol] op A;
    }
}

mod constant_with_operand {
    super::dialect! {
        dialect d;
        #[constant] op A(x: Any) -> (r: Any);
    }
}

mod enum_without_storage {
    super::dialect! {
        dialect d;
        enum E { A }
    }
}

mod same_value_twice {
    super::dialect! {
        dialect d;
        enum E: i32 { A = 1, B = 1 }
    }
}

mod value_too_wide {
    super::dialect! {
        dialect d;
        flags F: i8 { A = 256 }
    }
}

mod misspelled_in_interface {
    super::dialect! {
        dialect d;
        op A(#[successor] dest: Block, arguments: [Any]) { implements BranchLike::new(&["argument"]); }
    }
}

fn main() {}

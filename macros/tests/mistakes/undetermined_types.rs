//! Formats that leave a type undetermined.

use renamed::dialect;

mod operand {
    super::dialect! {
        dialect d;
        type Ptr { pointee: Type };
        op Load(ptr: Ptr) -> (result: Any) {
            format "$ptr attr-dict `:` type($result)";
        }
    }
}

mod rule_in_the_wrong_direction {
    super::dialect! {
        dialect d;
        type Ptr { pointee: Type };
        op Load(ptr: Ptr) -> (result: Any) {
            infer type(result) = |cx, ptr| ptr.pointee(cx);
            format "$ptr attr-dict `:` type($result)";
        }
    }
}

mod variadic_result {
    super::dialect! {
        dialect d;
        op A() -> (flags: [I1]) {
            format "attr-dict";
        }
    }
}

fn main() {}

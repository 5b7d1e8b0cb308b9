use unbraid_patterns::{PatternSet, rules};

renamed::dialect! {
    dialect toy;
    op Add(lhs: I32, rhs: I32, #[attr] wraps: Unit) -> (sum: I32);
    op Neg(input: I32) -> (result: I32);
}

fn ops(set: &mut PatternSet) {
    rules! { set;
        "unknown on the left": Add(x, Negate(y)) => Add(x, y);
        "unknown on the right": Add(x, y) => Sum(x, y);
        "too many on the left": Add(x, Neg(y, z)) => x;
        "too few on the left": Add(x) => x;
        "too few on the right": Neg(x) => Add(x);
        "unknown attribute": Add(x, y) { saturates } => x;
        "pieces outside a conversion": Neg([x, y]) => x;
    }
}

fn syntax(set: &mut PatternSet) {
    rules! { set;
        Neg(x) => x;
        "no op": x => x;
        "no operands": Neg(Neg) => #0;
        "no hash": Add(x, 0) => x;
        "two meanings": Add(x, #x) => x;
        "a type that is a variable": Neg(x: i32) => x;
        "inner pieces": Neg(Neg([x])) => x;
        "short item": for (Op, n) in [(Add, 0), (Add)]: Op(x, #n) => x;
        "no right side": Neg(x);
    }
}

fn main() {}

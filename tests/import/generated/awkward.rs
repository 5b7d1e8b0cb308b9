// Generated from the definition of the dialect `awkward`.

unbraid::dialect! {
    #[open] #[ods]
    dialect awkward;

    // `awkward.no"name` is not declared: its name is not one word.

    // It has only the generic form: this string does not end; add a quote. Its format is
    // " }
    /// one } fn main() {} /* ` ?
    op OptionOp = "option"(
        self2: Any,
        build2: Any,
        #[attr(name = "a\"b")] a_b: Attr,
        a_b2: Any,
        a_b3: Any,
        n2: Any,
    );
}

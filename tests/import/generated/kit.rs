// Generated from the definition of the dialect `kit`.

use unbraid::ir::mixed::{parse_dynamic_index_list, print_dynamic_index_list};

unbraid::dialect! {
    #[open] #[ods]
    dialect kit;

    #[separator = "|"]
    flags Access: i8 { NONE = 0 "none", READ = 1 "read", WRITE = 2 "write" }

    /// a speed
    enum Speed: i32 { Slow = 0 "slow", Fast = 1 "fast" }

    // `!kit.secret` is kept as text: its syntax is C++.

    type PairType = "pair" { first: Type, second: Type } {
        format "`<` params `>`";
    }

    attr RightsAttr = "rights" { value: Access } {
        format "`<` $value `>`";
    }

    type BufferType = "buffer" { size: u32, #[default = 8] align: u32 } {
        format "`<` struct(params) `>`";
    }

    /// Adds.
    #[commutative] #[pure]
    op AddOp = "add"(lhs: Integer, rhs: Integer) -> (sum: Integer) {
        same type(lhs, rhs, sum);
        format "$lhs `,` $rhs attr-dict `:` type($sum)";
    }

    op CallOp = "call"(#[attr] callee: Symbol, values: [Any]) -> (result: [Any]) {
        implements unbraid::ir::interfaces::CallLike::new("callee", "values");
        format "$callee `(` $values `)` attr-dict `:` functional-type($values, results)";
    }

    op FirstOp = "first"(pair: PairType) -> (first: Any) {
        infer type(first) = |cx, pair| pair.first(cx);
        format "$pair attr-dict `:` type($pair)";
    }

    // Its syntax is C++, so it has only the generic form.
    #[isolated] #[symbol]
    op FuncOp = "func"(
        #[attr] sym_name: SymbolName,
        #[attr] function_type: Type,
        #[region] body: Region,
    ) {
        implements unbraid::ir::interfaces::FunctionLike::new("function_type");
    }

    op GatherOp = "gather"(all_items: [Any], r#type: Option<Any>) -> (found: I1, more: I1) {
        format "`[` $all_items `:` type($all_items) `]` (`or` $type^ `:` type($type))? attr-dict";
    }

    // It has only the generic form: no trait gives the type of result `output`. Its format is
    // $input attr-dict `:` type($input)
    op GuessOp = "guess"(input: Any) -> (output: Any);

    #[terminator]
    op JumpOp = "jump"(values: [Any], #[successor] to: Block) {
        implements unbraid::ir::interfaces::BranchLike::new(&["values"]);
        format "$to attr-dict ($values^ `:` type($values))?";
    }

    op MarkOp = "mark"(#[attr] level: i32, #[attr(default = "none")] label: str) {
        format "$level prop-dict attr-dict";
    }

    #[reads]
    op PeekOp = "peek"(cell: Index) -> (bit: I1) {
        implements unbraid::ir::interfaces::MemoryEffects::on(&[(unbraid::ir::interfaces::Effect::Read, "cell")]);
        format "$cell attr-dict";
    }

    #[writes]
    op PokeOp = "poke"(cell: Index) -> (bit: I1) {
        implements unbraid::ir::interfaces::MemoryEffects::on(&[(unbraid::ir::interfaces::Effect::Write, "cell")]);
        format "$cell attr-dict";
    }

    #[terminator]
    op ReturnOp = "return"(values: [Any]) {
        implements unbraid::ir::interfaces::ReturnLike::new("values");
        format "attr-dict ($values^ `:` type($values))?";
    }

    // `secret` is read and written only in full.
    op RevealOp = "reveal"(secret: Any) -> (value: Integer) {
        format "$secret attr-dict `:` type($secret) `->` type($value)";
    }

    #[single_block]
    op ScopeOp = "scope"(#[region] body: Region) -> (outputs: [Any]) {
        implements unbraid::ir::interfaces::RegionBranchLike::new();
        implicit_terminator = ReturnOp;
        format "(`->` type($outputs)^)? $body attr-dict";
    }

    // It has only the generic form: `custom<TypeFirst>` is C++. Its format is
    // custom<TypeFirst>($value, type($value)) attr-dict
    op ShowOp = "show"(value: Any);

    op SliceOp = "slice"(sizes: [Index], #[attr] static_sizes: [i64]) {
        format "custom<DynamicIndexList>($sizes, $static_sizes) attr-dict";
    }

    op TuneOp = "tune"(
        #[attr] count: IndexNumber,
        #[attr(default = Speed::Slow)] speed: Speed,
        #[attr] rights: Option<RightsAttr>,
        #[attr(name = "isEager")] is_eager: Unit,
    ) {
        format "$count oilist(`at` $speed | `may` $rights | `eager` $is_eager) attr-dict";
    }
}

/// A number of type `index`, which a format writes without that type.
#[derive(Clone, Copy, Debug)]
pub enum IndexNumber {}

impl unbraid::ir::AttrValue for IndexNumber {
    type Value<'a> = i64;

    const EXPECTED: &'static str = "a number of type `index`";

    fn from_attr(cx: &unbraid::ir::Context, attr: unbraid::ir::Attr) -> Option<i64> {
        attr.as_i64(cx).filter(|_| attr.ty(cx) == Some(unbraid::ir::Type::INDEX))
    }

    fn to_attr(cx: &unbraid::ir::Context, value: i64) -> unbraid::ir::Attr {
        unbraid::ir::Attr::integer(cx, unbraid::ir::Type::INDEX, value)
    }

    fn parse(parser: &mut unbraid::ir::text::Parser<'_>) -> unbraid::ir::Result<unbraid::ir::Attr> {
        parser.attribute_of_type(unbraid::ir::Type::INDEX)
    }

    fn print(printer: &mut unbraid::ir::text::Printer<'_>, attr: unbraid::ir::Attr) {
        printer.attribute_without_type(attr);
    }
}

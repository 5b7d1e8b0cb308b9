//! The `dialect!` macro. A procedural macro has no `$crate`, so this wrapper hands it one.

/// Declares a dialect: its types, attributes, enums and ops, with their syntax.
///
/// Write one invocation for each dialect, in a module of its own. It emits its items in place: a marker
/// `Dialect`, and a `Copy` handle for each declaration.
///
/// ```
/// use unbraid_ir::{Context, DialectRegistry, Ir, text, verify};
///
/// mod gom {
///     unbraid_ir::dialect! {
///         dialect gom;
///
///         /// A pointer, as in `!gom.ptr<f32>`.
///         type Ptr { pointee: Type } = "`<` $pointee `>`";
///
///         /// Reads what a pointer points at.
///         #[reads]
///         op Load(ptr: Ptr, #[attr] volatile: Unit) -> (result: Any) {
///             infer type(result) = |cx, ptr| ptr.pointee(cx);
///             format "(`volatile` $volatile^)? $ptr attr-dict `:` type($ptr)";
///         }
///     }
/// }
///
/// let mut registry = DialectRegistry::new();
/// registry.add::<gom::Dialect>();
/// let mut ir = Ir::new(&Context::with_registry(registry));
/// let source = r#"
///     %p = "test.source"() : () -> !gom.ptr<f32>
///     %v = gom.load volatile %p : !gom.ptr<f32>
/// "#;
/// let module = text::parse(&mut ir, "example", source)?;
/// verify(&ir, *module)?;
///
/// let load: gom::Load = module.body(&ir).last_op(&ir).and_then(|op| op.cast(&ir)).unwrap();
/// assert!(load.volatile(&ir));
/// assert_eq!(load.result(&ir).ty(&ir), unbraid_ir::Type::F32);
/// # Ok::<(), unbraid_ir::Diagnostic>(())
/// ```
///
/// Every declaration, operand, result, parameter and case takes doc comments. A hook is a path or a closure.
/// A name in text is the snake case of the Rust name, unless it is given: `op AddI = "addi"`.
///
/// # The dialect
///
/// `dialect foo;` comes first. With `#[open]`, ops, types and attributes that it does not declare pass
/// through as unknown ones. With `#[replaceable]`, it [gives way](crate::DialectRegistry::add) to another
/// dialect of its name. With `#[ods]`, formats follow MLIR's conventions: `type($x)` leaves out the name of a type
/// of this dialect, and an operand whose type nothing gives has that of its definition.
/// A body in braces may set these hooks:
///
/// | Hook | Signature | Purpose |
/// |---|---|---|
/// | `materialize_constant` | `fn(&mut Builder, Attr, Type) -> Option<Value>` | Builds the op for a folded constant |
/// | `register` | `fn(&mut DialectRegistry)` | Adds the dialects that it needs, and attaches interfaces |
/// | `tables` | `&[&OpTable]` | [Families of ops](crate::OpTable), whose rows may copy a `#[template]` op |
///
/// # Ops
///
/// `op Name(arguments) -> (results) { clauses }`, where each of the three may be left out. Any of the
/// [`Traits`](crate::Traits) goes before it in lower case, as in `#[pure]`. An `#[open]` op keeps properties
/// that it does not declare, and prints in generic form when it has one.
///
/// | Argument or result | Accessor gives | `build` takes |
/// |---|---|---|
/// | `x: C`, where `C` is a [`TypeConstraint`](crate::TypeConstraint) | `Value` | `Value`; for a result, `Type` |
/// | `x: Option<C>` | `Option<Value>` | `Option<_>` |
/// | `x: [C]` | [`Values`](crate::Values) | `&[_]` |
/// | `#[segments = "name"] x: [[C]]`, an operand | `Vec<Values>` | `&[&[Value]]` |
/// | `#[attr] x: A`, where `A` is an [`AttrValue`](crate::AttrValue) | its value | its value |
/// | `#[attr] x: Option<A>`, `#[attr] x: Unit` | `Option<_>`, `bool` | only in `build_with` |
/// | `#[attr(name = "inText", default = value)] x: A` | its value | only in `build_with` |
/// | `#[attr(set_only)] x: Option<A>`, or with a default | as above | nothing: `set_x` sets it |
/// | `#[region] x: Region`, `[Region]` | `Region`, a list | nothing, a count |
/// | `#[successor] x: Block`, `[Block]` | `Block`, a list | `Block`, `&[Block]` |
///
/// The [`constraints`](crate::constraints) and the shipped kinds of attribute need no `use`. To mean your own
/// `Vector`, declare it in the same invocation or write `self::Vector`. When several operands or results
/// vary in number, the op has the property `operandSegmentSizes` or `resultSegmentSizes`.
///
/// | Clause | Meaning |
/// |---|---|
/// | `same type(a, b, ..);` | Each value, and each typed attribute, has the same type. If all vary in number, they are equal as lists |
/// | `infer type(x) = \|cx, a, b\| ..;` | The type of `x` follows from others; see below |
/// | `format "..";` | The custom syntax; see below |
/// | `implements value;` | Gives the op an [interface](crate::interfaces), which is any constant |
/// | `verify = f;` | `fn(&Ir, Self) -> Result`. It runs once all that is declared holds |
/// | `fold = f;` | `fn(&mut Ir, Self) -> Option<Folded>` |
/// | `parse = f; print = g;` | `fn(&mut OpParser) -> Result` and `fn(&mut OpPrinter, Self)`, in place of a format |
/// | `result_name = f;` | `fn(&Ir, Self, usize, &mut String)` suggests a name for a result |
/// | `argument_name = f;` | `fn(&Ir, Self, Value, &mut String)` suggests one for an argument of a block in its regions |
/// | `default_dialect = "func";` | Ops of that dialect drop its prefix inside this op |
/// | `implicit_terminator = Yield;` | The format leaves out a `Yield` that ends a region and has nothing in it |
/// | `no_build;` | Leaves the name `build` to a builder of your own, which can call `build_with` |
///
/// An op `Add` gets an accessor for each name, `set_x` for its attributes, operands and single successors,
/// `Add::X_SLOT` for each property, and `AddAdaptor`, with a field for each operand. `Add::build` takes the
/// builder, then the result types that cannot be inferred, then the arguments in declared order. It leaves
/// regions empty, and fails only if inference does: it does not verify. The accessor of a required
/// attribute panics on an op that lacks it, which the verifier rules out. A required string or list also has
/// `x_attr`, whose result can go [straight into a builder](crate::IntoAttr).
///
/// ## Type inference
///
/// `same type`, `infer type` and constraints with one type, such as `I1`, serve the verifier, the builder and
/// the parser alike. Each uses a rule if it knows what the rule reads, so declare one for each direction
/// that you need.
///
/// A rule's parameters are matched by name. `cx` is the context; an attribute gives its value; an operand or
/// a result gives its type, as the declared type if its constraint is one, or `&[Type]` if it is variadic.
/// The rule returns a type, or a list of `Type` for a variadic target, perhaps in an `Option` or a `Result`.
///
/// ```
/// unbraid_ir::dialect! {
///     dialect foo;
///     type Struct { fields: [Type] } = "`<` $fields `>`";
///
///     #[pure]
///     op Pack(fields: [Any]) -> (packed: Struct) {
///         infer type(packed) = |cx, fields| Struct::new(cx, fields); // for `build`
///         infer type(fields) = |cx, packed| packed.fields(cx); // for the parser
///         format "`(` $fields `)` attr-dict `:` type($packed)";
///     }
///
///     #[pure]
///     op Get(s: Struct, #[attr] index: u32) -> (field: Any) {
///         infer type(field) = |cx, s, index| s.fields(cx).get(index as usize);
///         format "$s `[` $index `]` attr-dict `:` type($s)";
///     }
/// }
/// ```
///
/// An op parses without looking its operands up, since they may be defined later. So a format that leaves
/// a type undetermined does not compile:
///
/// ```compile_fail
/// unbraid_ir::dialect! {
///     dialect foo;
///     op Print(value: Any) { format "$value attr-dict"; } // add `:` type($value)
/// }
/// ```
///
/// # Types and attributes
///
/// `type Name { parameters } = "format";` and `attr Name { parameters } = "format";`. A parameter is
/// `name: A`, `name: Option<A>` or `#[default = value] name: A` for an [`AttrValue`](crate::AttrValue) `A`.
/// With no format it is written `<a, b>`, or `<name = a, other = b>` where commas would be ambiguous.
/// A body in braces may hold `format`, or `parse = fn(&mut Parser) -> Result<Self>` and
/// `print = fn(&mut Printer, Self)`, and `verify = fn(&Context, Self) -> Result`. `implements value;` gives
/// an interface, such as [`TypeLayout`](crate::interfaces::TypeLayout). With
/// `alias = fn(&Context, Self, &mut String)` it is printed through an alias of that name, unless that is empty.
///
/// The first parameter of a `#[recursive]` type is its name. With all others absent, it refers to the type of
/// that name around it; see [`Type::unfold`](crate::Type::unfold). A file gives a name one body.
///
/// The handle has `new`, an accessor for each parameter, and with a verifier `try_new`. It dereferences to
/// [`Type`](crate::Type) or [`Attr`](crate::Attr). Go the other way with [`Type::cast`](crate::Type::cast) or
/// [`AttrValue::from_attr`](crate::AttrValue::from_attr).
///
/// # Enums and flags
///
/// Each is stored as an integer attribute, or as an attribute of the dialect. A case's number is by default
/// the next one, or the next bit, and its keyword is its name in snake case.
///
/// ```
/// unbraid_ir::dialect! {
///     dialect foo;
///     enum Predicate: i64 { Eq, Ne, Less = 4 "lt" }
///     enum Linkage: attr "linkage" { Private, Weak } // #foo.linkage<weak>
///     #[separator = "|"]
///     flags Access: attr "access" { READ, WRITE, RUN, DATA = 3 } // #foo.access<data|run>
/// }
///
/// assert_eq!(Predicate::from_keyword("lt").map(Predicate::value), Some(4));
/// assert_eq!((Access::READ | Access::WRITE | Access::RUN).to_string(), "data|run");
/// ```
///
/// # Formats
///
/// The language is MLIR's, and prints the same spaces.
///
/// | Element | Writes |
/// |---|---|
/// | `` `word` ``, `` `->` `` | A keyword, or punctuation |
/// | `` ` ` ``, ``` `` ```, `` `\n` `` | A space, no space, a line break |
/// | `$x` | An operand, attribute, region, successor or parameter. A list has commas |
/// | `operands`, `regions`, `successors` | All of them, as one list |
/// | `type($x)`, `type(operands)`, `type(results)` | Types, always in full |
/// | `functional-type(a, b)` | `(types) -> types`, of two things that `type` takes |
/// | `attr-dict`, `attr-dict-with-keyword` | All other attributes. An op's format needs one |
/// | `qualified($x)` | An attribute in full: `#foo.align<4>`, not `<4>` |
/// | `keyword($x)` | An enum or flags without `<` and `>` |
/// | `(.. $x^ ..)?`, `(..):(..)?` | A group, if its anchor `$x` is there, is not empty or is not the default |
/// | ``oilist(`a` .. \| `b` ..)`` | Optional clauses, which parse in any order |
/// | `params`, `struct(params)`, `struct($a, $b)` | Parameters with commas, or as `name = value` in any order |
/// | `custom<Name>($a, type($a), ref($b))` | What `parse_name` reads and `print_name` writes |
///
/// `parse_name` takes the parser and each `ref`, and returns the other arguments, as a tuple if there are
/// several: an `UnresolvedOperand`, `Type`, `Attr`, `Region` or `Block`, in an `Option` or a `Vec` if it is
/// optional or variadic. `print_name` takes the printer and all arguments, with a `Value` for an operand and a
/// slice for a list. An attribute at its default is `None`.
///
/// ```
/// use unbraid_ir::text::{OpParser, OpPrinter, UnresolvedOperand};
/// use unbraid_ir::{Result, Type, Value};
///
/// unbraid_ir::dialect! {
///     dialect foo;
///     /// `foo.print i32 %0`
///     op Print(value: Any) { format "custom<TypeFirst>($value, type($value)) attr-dict"; }
/// }
///
/// fn parse_type_first(parser: &mut OpParser) -> Result<(UnresolvedOperand, Type)> {
///     let ty = parser.ty()?;
///     Ok((parser.operand()?, ty))
/// }
///
/// fn print_type_first(printer: &mut OpPrinter, value: Value, ty: Type) {
///     printer.ty(ty);
///     printer.write(" ");
///     printer.value(value);
/// }
/// ```
#[macro_export]
#[doc(alias = "ODS", alias = "TableGen", alias = "assemblyFormat")]
macro_rules! dialect {
    ($($declarations:tt)*) => {
        $crate::support::dialect! { $crate $($declarations)* }
    };
}

//! Symbol tables.

use unbraid_ir::builtin::Module;
use unbraid_ir::*;

use crate::support::*;

#[test]
fn references_resolve_through_nested_tables() {
    let (ir, module) = parse(
        r#"module @inner { "t.f"() {sym_name = "f"} : () -> () }  "t.use"() {to = @inner::@f} : () -> ()"#,
    );
    let table = SymbolTable::of(&ir, *module).unwrap();
    let reference = find(&ir, module, "t.use").attribute(&ir, "to").unwrap();
    assert_eq!(table.resolve(&ir, reference), Some(find(&ir, module, "t.f")));
    assert_eq!(table.lookup(&ir, "f"), None);
}

#[test]
fn unique_names_count_up() {
    let (mut ir, module) = new_module();
    let table = SymbolTable::of(&ir, *module).unwrap();
    let given = [(); 7].map(|()| {
        let (name, op) = (table.unique_name(&ir, "g"), make(&mut at_end(&mut ir, module), "t.global", &[]));
        ir.set_property(op, "sym_name", Attr::string(&ir, &name)).unwrap();
        name
    });
    assert_eq!(given, ["g", "g_0", "g_1", "g_2", "g_3", "g_4", "g_5"]);
}

#[test]
fn a_symbol_is_inserted_once_at_the_head_under_a_free_name() {
    let (mut ir, module) = parse(r#""t.f"() ({ "t.deep"() : () -> () }) {sym_name = "g"} : () -> ()"#);
    let point = InsertPoint::Before(find(&ir, module, "t.deep"));
    let b = &mut Builder::new(&mut ir, point);
    let create = |b: &mut Builder<'_>, name: &str| {
        let name = [Some(Attr::string(b, name))];
        Ok(b.create(OpState::new(Module::op_name()).properties(&name).empty_regions(1))
            .cast::<Module>(b)
            .unwrap())
    };
    let [first, second] = [(); 2].map(|()| SymbolTable::find_or_insert(b, "g", |_, _| true, create).unwrap());
    assert_eq!((first, b.cursor().point), (second, point));
    assert_eq!(module.body(&ir).first_op(&ir), Some(*first));
    assert_eq!(first.symbol_name(&ir).unwrap().as_str(&ir), Some("g_0"));
}

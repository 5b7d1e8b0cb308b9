//! The dialect `kit`, which has one of most things that ODS can say.

use serde_json::{Value, json};
use unbraid::import::Loader;

use crate::records::{Records, dag};

pub(crate) fn loader() -> Loader {
    let mut loader = Loader::new();
    loader.ods("kit.json", dump()).unwrap();
    loader
}

pub(crate) fn dump() -> String {
    let mut records = Records::new("kit");
    let any = records.ty("any type", "true");
    let many = records.add("Type Variadic", json!({ "baseType": any }));
    values(&mut records, &any, &many);
    attributes(&mut records);
    control_flow(&mut records, &many);
    records.dump()
}

fn cases(records: &mut Records, cases: &[(&str, i64)]) -> Vec<Value> {
    let case =
        |&(name, value): &(&str, i64)| json!({ "symbol": name, "str": name.to_lowercase(), "value": value });
    cases.iter().map(|it| records.add("EnumCase", case(it))).collect()
}

fn values(r: &mut Records, any: &Value, many: &Value) {
    let [ty, unsigned] = [json!("::mlir::Type"), json!("unsigned")];
    let pair = r.parametric(
        "PairType",
        json!({
            "parameters": dag(&[("first", &ty), ("second", &ty)]), "assemblyFormat": "`<` params `>`",
        }),
    );
    let align = r.add("AttrOrTypeParameter", json!({ "cppType": "unsigned", "defaultValue": "8" }));
    r.parametric("BufferType", json!({
        "parameters": dag(&[("size", &unsigned), ("align", &align)]), "assemblyFormat": "`<` struct(params) `>`",
    }));
    let secret = r.parametric(
        "SecretType",
        json!({ "parameters": dag(&[("key", &unsigned)]), "hasCustomAssemblyFormat": 1 }),
    );

    let integer = r.ty("a signless integer", "$_self.isSignlessInteger()");
    let traits = r.traits("Pure IsCommutative SameOperandsAndResultType");
    r.op("AddOp", json!({
        "summary": "Adds.", "arguments": dag(&[("lhs", &integer), ("rhs", &integer)]), "results": dag(&[("sum", &integer)]),
        "traits": traits, "hasFolder": 1, "hasVerifier": 1, "assemblyFormat": "$lhs `,` $rhs attr-dict `:` type($sum)",
    }));
    let rule = r.constraint(
        "PredOpTrait TypesMatchWith",
        "std::equal_to<>()(::llvm::cast<PairType>($pair.getType()).getFirst(), $first.getType())",
        json!({ "summary": "it is the first", "lhs": "pair", "rhs": "first", "transformer": "cast<PairType>($_self).getFirst()" }),
    );
    r.op(
        "FirstOp",
        json!({
            "arguments": dag(&[("pair", &pair)]), "results": dag(&[("first", any)]), "traits": [rule],
            "assemblyFormat": "$pair attr-dict `:` type($pair)",
        }),
    );
    let (bit, maybe) = (r.integer(1), r.add("Type Optional", json!({ "baseType": any })));
    let traits = r.traits("AttrSizedOperandSegments");
    r.op("GatherOp", json!({
        "arguments": dag(&[("allItems", many), ("type", &maybe)]), "results": dag(&[("found", &bit), ("more", &bit)]), "traits": traits,
        "assemblyFormat": "`[` $allItems `:` type($allItems) `]` (`or` $type^ `:` type($type))? attr-dict",
    }));
    let odd = r.ty("odd", "(::llvm::isa<::mlir::IntegerType>($_self)) && (isOdd(new int))");
    r.op(
        "RevealOp",
        json!({
            "arguments": dag(&[("secret", &secret)]), "results": dag(&[("value", &odd)]),
            "assemblyFormat": "$secret attr-dict `:` type($secret) `->` type($value)",
        }),
    );
    r.op("GuessOp", json!({
        "arguments": dag(&[("input", any)]), "results": dag(&[("output", any)]), "assemblyFormat": "$input attr-dict `:` type($input)",
    }));
    r.op("ShowOp", json!({ "arguments": dag(&[("value", any)]), "assemblyFormat": "custom<TypeFirst>($value, type($value)) attr-dict" }));
    let index =
        r.constraint("Type", "$_self.isIndex()", json!({ "builderCall": "$_builder.getIndexType()" }));
    let (indices, statics) =
        (r.add("Type Variadic", json!({ "baseType": index })), r.attribute("DenseI64ArrayAttr", json!({})));
    r.op(
        "SliceOp",
        json!({
            "arguments": dag(&[("sizes", &indices), ("static_sizes", &statics)]),
            "assemblyFormat": "custom<DynamicIndexList>($sizes, $static_sizes) attr-dict",
        }),
    );
    for (class, effect) in [("PeekOp", "Read"), ("PokeOp", "Write")] {
        let effect = r.add("SideEffect", json!({ "effect": format!("::mlir::MemoryEffects::{effect}") }));
        let cell = r.add("OpVariable Arg", json!({ "constraint": index, "decorators": [effect] }));
        r.op(class, json!({ "arguments": dag(&[("cell", &cell)]), "results": dag(&[("bit", &bit)]), "assemblyFormat": "$cell attr-dict" }));
    }
}

fn attributes(r: &mut Records) {
    let enumerants = cases(r, &[("Slow", 0), ("Fast", 1)]);
    let speed = r.add("Attr EnumInfo EnumAttrInfo", json!({
        "className": "Speed", "cppNamespace": "kit", "bitwidth": 32, "enumerants": enumerants, "summary": "a speed",
    }));
    let speed = r.add("Attr", json!({ "baseAttr": speed, "defaultValue": "Speed::Slow" }));
    let enumerants = cases(r, &[("None", 0), ("Read", 1), ("Write", 2)]);
    r.add("EnumInfo", json!({ "className": "Access", "cppNamespace": "kit", "bitwidth": 8, "enumerants": enumerants, "separator": "|" }));
    let rights = r.parametric(
        "RightsAttr",
        json!({ "parameters": dag(&[("value", &json!("Access"))]), "assemblyFormat": "`<` $value `>`" }),
    );
    let rights = r.add("Attr", json!({ "baseAttr": rights, "storageType": "RightsAttr", "isOptional": 1 }));
    let unit = r.named("UnitAttr", "Attr", json!({ "isOptional": 1 }));
    let index = r.add("Type", json!({ "builderCall": "$_builder.getIndexType()" }));
    let count = r.constraint(
        "Attr",
        "isa<IntegerAttr>($_self) && cast<IntegerAttr>($_self).getInt() >= 1",
        json!({
            "storageType": "::mlir::IntegerAttr", "valueType": index, "summary": "positive",
        }),
    );
    r.op("TuneOp", json!({
        "arguments": dag(&[("count", &count), ("speed", &speed), ("rights", &rights), ("isEager", &unit)]),
        "assemblyFormat": "$count oilist(`at` $speed | `may` $rights | `eager` $isEager) attr-dict",
    }));
    let level = r.add("Property IntProp", json!({ "storageType": "int32_t", "summary": "a level" }));
    let label = r.add("Property", json!({ "storageType": "std::string", "defaultValue": "\"none\"" }));
    r.op("MarkOp", json!({ "arguments": dag(&[("level", &level), ("label", &label)]), "assemblyFormat": "$level prop-dict attr-dict" }));
}

fn control_flow(r: &mut Records, many: &Value) {
    let name = r.named("SymbolNameAttr", "Attr", json!({}));
    let (signature, callee) =
        (r.attribute("TypeAttr", json!({})), r.attribute("FlatSymbolRefAttr", json!({})));
    let (region, block) = (r.add("Region", json!({})), r.add("Successor", json!({})));
    let traits = r.traits("IsIsolatedFromAbove SymbolOpInterface::Trait FunctionOpInterface::Trait");
    r.op("FuncOp", json!({
        "arguments": dag(&[("sym_name", &name), ("function_type", &signature)]), "regions": dag(&[("body", &region)]),
        "traits": traits, "hasCustomAssemblyFormat": 1,
    }));
    let (operands, format) = (dag(&[("values", many)]), "attr-dict ($values^ `:` type($values))?");
    let traits = r.traits("IsTerminator HasParent<FuncOp,ScopeOp>::Impl");
    r.op("ReturnOp", json!({ "arguments": operands, "traits": traits, "assemblyFormat": format }));
    let traits = r.traits("CallOpInterface::Trait SymbolUserOpInterface::Trait");
    r.op("CallOp", json!({
        "arguments": dag(&[("callee", &callee), ("values", many)]), "results": dag(&[("", many)]), "traits": traits,
        "assemblyFormat": "$callee `(` $values `)` attr-dict `:` functional-type($values, results)",
    }));
    let traits = r.traits("IsTerminator BranchOpInterface::Trait");
    r.op("JumpOp", json!({
        "arguments": operands, "successors": dag(&[("to", &block)]), "traits": traits, "assemblyFormat": format!("$to {format}"),
    }));
    let traits = r.traits("SingleBlockImplicitTerminator<ReturnOp>::Impl RegionBranchOpInterface::Trait");
    r.op(
        "ScopeOp",
        json!({
            "results": dag(&[("outputs", many)]), "regions": dag(&[("body", &region)]), "traits": traits,
            "assemblyFormat": "(`->` type($outputs)^)? $body attr-dict",
        }),
    );
}

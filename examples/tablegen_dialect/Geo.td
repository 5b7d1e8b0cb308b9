include "mlir/IR/AttrTypeBase.td"
include "mlir/IR/EnumAttr.td"
include "mlir/IR/OpBase.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

def Geo_Dialect : Dialect {
  let name = "geo";
  let summary = "Points in the plane.";
  let useDefaultTypePrinterParser = 1;
}

def Geo_Point : TypeDef<Geo_Dialect, "Point"> {
  let summary = "Two coordinates of one type.";
  let mnemonic = "point";
  let parameters = (ins "::mlir::Type":$elementType);
  let assemblyFormat = "`<` $elementType `>`";
}

def Geo_Axis : I32EnumAttr<"Axis", "One of the two directions.",
    [I32EnumAttrCase<"X", 0, "x">, I32EnumAttrCase<"Y", 1, "y">]> {
  let cppNamespace = "geo";
}

class IsElementOf<string point, string element> : TypesMatchWith<
    element # " has the element type of " # point, point, element,
    "::llvm::cast<PointType>($_self).getElementType()">;

def Geo_MakeOp : Op<Geo_Dialect, "make", [Pure, IsElementOf<"point", "x">, IsElementOf<"point", "y">]> {
  let summary = "A point from its coordinates.";
  let arguments = (ins AnyFloat:$x, AnyFloat:$y);
  let results = (outs Geo_Point:$point);
  let assemblyFormat = "$x `,` $y attr-dict `:` type($point)";
}

def Geo_AddOp : Op<Geo_Dialect, "add", [Pure, AllTypesMatch<["lhs", "rhs", "sum"]>]> {
  let summary = "Adds along each axis.";
  let arguments = (ins Geo_Point:$lhs, Geo_Point:$rhs);
  let results = (outs Geo_Point:$sum);
  let assemblyFormat = "$lhs `,` $rhs attr-dict `:` type($sum)";
}

def Geo_GetOp : Op<Geo_Dialect, "get", [Pure, IsElementOf<"point", "coordinate">]> {
  let summary = "One coordinate of a point.";
  let arguments = (ins Geo_Point:$point, Geo_Axis:$axis);
  let results = (outs AnyFloat:$coordinate);
  let assemblyFormat = "$axis `of` $point attr-dict `:` type($point)";
}

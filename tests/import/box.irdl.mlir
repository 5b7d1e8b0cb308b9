irdl.dialect @box {
  irdl.type @of {
    %f32 = irdl.is f32
    %integer = irdl.base "!builtin.integer"
    %item = irdl.any_of(%f32, %integer)
    irdl.parameters(item: %item)
  }
  irdl.attribute @seal
  irdl.operation @open {
    %item = irdl.any
    %box = irdl.parametric @box::@of<%item>
    %seal = irdl.base @box::@seal
    irdl.operands(box: %box)
    irdl.results(item: %item)
    irdl.attributes {"seal" = %seal}
  }
  irdl.operation @pack {
    %item = irdl.any
    %i32 = irdl.is i32
    irdl.operands(items: variadic %item, count: optional %i32)
  }
  irdl.operation @each {
    %i32 = irdl.is i32
    %body = irdl.region(%i32) with size 1
    irdl.regions(body: %body)
  }
}

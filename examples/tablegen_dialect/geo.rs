// Generated from the definition of the dialect `geo`.

unbraid::dialect! {
    /// Points in the plane.
    #[open] #[ods]
    dialect geo;

    /// One of the two directions.
    enum Axis: i32 { X = 0 "x", Y = 1 "y" }

    /// Two coordinates of one type.
    type PointType = "point" { element_type: Type } {
        format "`<` $element_type `>`";
    }

    /// Adds along each axis.
    #[pure]
    op AddOp = "add"(lhs: PointType, rhs: PointType) -> (sum: PointType) {
        same type(lhs, rhs, sum);
        format "$lhs `,` $rhs attr-dict `:` type($sum)";
    }

    /// One coordinate of a point.
    #[pure]
    op GetOp = "get"(point: PointType, #[attr] axis: Axis) -> (coordinate: Float) {
        infer type(coordinate) = |cx, point| point.element_type(cx);
        format "$axis `of` $point attr-dict `:` type($point)";
    }

    /// A point from its coordinates.
    #[pure]
    op MakeOp = "make"(x: Float, y: Float) -> (point: PointType) {
        infer type(x) = |cx, point| point.element_type(cx);
        infer type(y) = |cx, point| point.element_type(cx);
        format "$x `,` $y attr-dict `:` type($point)";
    }
}

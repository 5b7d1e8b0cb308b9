//! Affine expressions, maps and sets.

use unbraid_ir::{AffineExpr, AffineMap, AffineOperator, Attr, AttrKind, Context, text};

fn map(inside: &str) -> AffineMap {
    let cx = Context::new();
    text::parse_attribute(&cx, &format!("affine_map<{inside}>")).unwrap().as_affine_map(&cx).unwrap().clone()
}

struct Random(u64);

impl Random {
    fn below(&mut self, bound: u64) -> i64 {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        ((self.0 >> 33) % bound) as i64
    }

    /// An expression over `d0`, `d1` and `s0`, with its value at `point` worked out apart from it.
    fn expr(&mut self, depth: u32, point: [i64; 3]) -> (AffineExpr, i64) {
        let (choice, small) = (if depth == 0 { self.below(4) } else { 4 + self.below(6) }, 1 + self.below(8));
        match choice {
            0 | 1 => return (AffineExpr::dimension(choice as usize), point[choice as usize]),
            2 => return (AffineExpr::symbol(0), point[2]),
            3 => return ((small - 4).into(), small - 4),
            _ => {}
        }
        let (left, a) = self.expr(depth - 1, point);
        let (right, b) = if small == 8 { (AffineExpr::symbol(0), point[2]) } else { (small.into(), small) };
        match choice {
            4 => (left * right, a * b),
            5 => (left.floor_div(right), a.div_euclid(b)),
            6 => (left.ceil_div(right), -(-a).div_euclid(b)),
            7 => (left.modulo(right), a.rem_euclid(b)),
            _ => {
                let (right, b) = self.expr(depth - 1, point);
                if choice == 8 { (left + right, a + b) } else { (left - right, a - b) }
            }
        }
    }
}

#[test]
fn building_simplifying_and_printing_keep_the_value() {
    let mut random = Random(1);
    for round in 0..3000 {
        let point = [random.below(60) - 30, random.below(60) - 30, 1 + random.below(9)];
        let (expr, value) = random.expr(round % 6, point);
        let built = AffineMap::new(2, 1, [expr]);
        for form in [built.simplify(), map(&built.to_string()), built.clone()] {
            assert_eq!(form.evaluate(&point), Some(vec![value]), "{built} as {form} at {point:?}");
        }
    }
}

#[test]
fn like_terms_are_gathered() {
    let simplified = map(
        "(i, j)[n] -> (n + j + i - j + 2 * (i + 1), (2 * i + 4 * j) ceildiv 6, i mod 4 + (i floordiv 4) * 4)",
    );
    assert_eq!(simplified.simplify(), map("(i, j)[n] -> (i * 3 + n + 2, (i + j * 2) ceildiv 3, i)"));
}

#[test]
fn undefined_results_have_no_value() {
    assert_eq!(map("(i)[n] -> (i floordiv n)").evaluate(&[1, 0]), None);
    assert_eq!(map("(i)[n] -> (i mod n)").evaluate(&[1, -2]), None);
    assert_eq!(map("(i) -> (i + 1)").evaluate(&[i64::MAX]), None);
    assert_eq!(map("(i) -> (i)").evaluate(&[]), None);
    assert_eq!(AffineOperator::FloorDiv.evaluate(i64::MIN, -1), None);
}

#[test]
fn composition_keeps_the_symbols_apart() {
    let composed = map("(i, j)[n] -> (i + n, j)").compose(&map("(k)[m] -> (k * m, k - 1)"));
    assert_eq!(composed, map("(k)[n, m] -> (k * m + n, k - 1)"));
    let joined = AffineMap::concat([&map("(i)[n] -> (i + n)"), &map("(i, j)[m] -> (j, m)")]);
    assert_eq!(joined, map("(i, j)[n, m] -> (i + n, j, m)"));
    assert_eq!(map("(i, j, k) -> (k, i + k)").compress_dimensions(), map("(i, k) -> (k, i + k)"));
}

#[test]
fn permutations() {
    let facts = |inside| {
        let m = map(inside);
        let facts = [
            m.is_identity(),
            m.is_minor_identity(),
            m.is_minor_identity_with_broadcasts(),
            m.is_permutation(),
            m.is_projected_permutation(),
            m.is_projected_permutation_with_zeros(),
        ];
        facts.map(u8::from)
    };
    assert_eq!(facts("(i, j) -> (i, j)"), [1, 1, 1, 1, 1, 1]);
    assert_eq!(facts("(i, j) -> (j, i)"), [0, 0, 0, 1, 1, 1]);
    assert_eq!(facts("(i, j) -> (j)"), [0, 1, 1, 0, 1, 1]);
    assert_eq!(facts("(i, j) -> (0, j)"), [0, 0, 1, 0, 0, 1]);
    assert_eq!(facts("(i, j) -> (j, j)"), [0; 6]);
    assert_eq!(
        map("(i, j, k) -> (k, 0, i, j, k)").inverse_permutation(),
        Some(AffineMap::from_dimensions(5, [2, 3, 0]))
    );
    assert_eq!(map("(i, j) -> (i, i + j)").inverse_permutation(), None);
}

#[test]
fn a_built_map_is_the_attribute_that_is_read() {
    let cx = Context::new();
    let attr =
        Attr::affine_map(&cx, &AffineMap::new(1, 1, [AffineExpr::symbol(0) - AffineExpr::dimension(0)]));
    assert_eq!(attr, text::parse_attribute(&cx, "affine_map<(i)[n] -> (n - i)>").unwrap());
    assert!(matches!(attr.kind(&cx), AttrKind::AffineMap(map) if map.expressions() == ["-d0 + s0"]));
}

#[test]
fn depth_does_not_use_the_call_stack() {
    let deep = || (1..50_000).fold(AffineExpr::dimension(0), |sum, i| sum + AffineExpr::dimension(i % 2));
    let sum = deep();
    assert!(sum == deep() && sum.to_string().len() > 200_000);
    assert_eq!(sum.evaluate(&[1, 2], &[]), Some(75_000));
    assert_eq!(sum.simplify().to_string(), "d0 * 25000 + d1 * 25000");
}

#[test]
fn nested_remainders_do_not_blow_up() {
    let nested = (0..200)
        .fold(AffineExpr::dimension(0), |e, i| (e * 3 + AffineExpr::dimension(1)).modulo(1001 + 2 * i));
    assert!(nested.simplify().size() <= 4 * nested.size());
}

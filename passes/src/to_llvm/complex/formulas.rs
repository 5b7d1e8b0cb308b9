//! The functions of a complex number, without branches and with no library but that behind LLVM's intrinsics.
//!
//! Cuts lie where C's do. A result keeps its accuracy near zero and its range near overflow, but an operand that
//! is infinite or NaN may give NaN where C gives a limit.

use super::real::{Complex, Real};

pub(super) fn product<'m>([a, b]: Complex<'m>, [c, d]: Complex<'m>) -> Complex<'m> {
    [a * c - b * d, b * c + a * d]
}

pub(super) fn norm([a, b]: Complex<'_>) -> Real<'_> {
    a * a + b * b
}

pub(super) fn textbook_quotient<'m>([a, b]: Complex<'m>, [c, d]: Complex<'m>) -> Complex<'m> {
    let norm = norm([c, d]);
    [a * c + b * d, b * c - a * d].map(|part| part / norm)
}

/// `small / large`, which is 0 for two zeros and has magnitude 1 for two infinities.
fn ratio<'m>(small: Real<'m>, large: Real<'m>) -> Real<'m> {
    let one = small.constant(1.0);
    let unit = one.with_sign_of(small) * one.with_sign_of(large);
    large.is(0.0).pick(small, small.abs().equals(large.abs()).pick(unit, small / large))
}

/// The larger magnitude of the two parts, and the square of the other's ratio to it.
fn scaled([a, b]: Complex<'_>) -> (Real<'_>, Real<'_>) {
    let (a, b) = (a.abs(), b.abs());
    let is_steep = a.is_below(b);
    let large = is_steep.pick(b, a);
    let ratio = ratio(is_steep.pick(a, b), large);
    (large, ratio * ratio)
}

pub(super) fn magnitude(z: Complex<'_>) -> Real<'_> {
    let (large, square) = scaled(z);
    large * (square + 1.0).call("sqrt")
}

/// Smith's method, on operands that are halved where its sums could overflow.
pub(super) fn quotient<'m>([a, b]: Complex<'m>, [c, d]: Complex<'m>) -> Complex<'m> {
    let (one, is_steep) = (a.constant(1.0), c.abs().is_below(d.abs()));
    let (large, small) = (is_steep.pick(d, c), is_steep.pick(c, d));
    let (ratio, half) = (ratio(small, large), a.constant(0.5));
    let scale = one.is_below(large.abs()).or(one.is_below(a.abs() + b.abs())).pick(half, one);
    let (x, y) = (is_steep.pick(b, a) * scale, is_steep.pick(a, b) * scale);
    let divisor = large * scale + small * scale * ratio;
    let imaginary = (y - x * ratio) / divisor;
    [(x + y * ratio) / divisor, is_steep.pick(-imaginary, imaginary)]
}

pub(super) fn angle([a, b]: Complex<'_>) -> Real<'_> {
    b.call_with("atan2", a)
}

pub(super) fn sign(z: Complex<'_>) -> Complex<'_> {
    let (large, square) = scaled(z);
    let (is_zero, length) = (large.is(0.0), (square + 1.0).call("sqrt"));
    z.map(|part| is_zero.pick(part, part / large / length))
}

pub(super) fn sqrt([a, b]: Complex<'_>) -> Complex<'_> {
    let major = (a.abs() * 0.5 + magnitude([a * 0.5, b * 0.5])).call("sqrt");
    let is_settled = major.is(0.0).or(b.abs().is(f64::INFINITY));
    let (minor, is_left) = (is_settled.pick(b.abs(), b.abs() / (major * 2.0)), a.is_below(a.constant(0.0)));
    [is_left.pick(minor, major), is_left.pick(major, minor).with_sign_of(b)]
}

pub(super) fn rsqrt(z: Complex<'_>) -> Complex<'_> {
    quotient([z[0].constant(1.0), z[0].constant(0.0)], sqrt(z))
}

/// A number from its magnitude and its angle. One on the real axis stays there, however large.
fn polar<'m>(length: Real<'m>, angle: Real<'m>) -> Complex<'m> {
    [length * angle.call("cos"), angle.is(0.0).pick(angle, length * angle.call("sin"))]
}

pub(super) fn exp([a, b]: Complex<'_>) -> Complex<'_> {
    polar(a.call("exp"), b)
}

/// `e^a cos b - 1` is `(e^a - 1) cos b - 2 sin²(b/2)`, and `e^a - 1` is `2 e^(a/2) sinh(a/2)`.
pub(super) fn expm1([a, b]: Complex<'_>) -> Complex<'_> {
    let ([real, imaginary], half, sine) = (exp([a, b]), a * 0.5, (b * 0.5).call("sin"));
    let near_zero = (half.call("exp") * half.call("sinh") * b.call("cos") - sine * sine) * 2.0;
    [a.abs().is_below(a.constant(1.0)).pick(near_zero, real - 1.0), imaginary]
}

/// The rounding of `1 + x` is made up for by the ratio of `x` to what was really added.
fn real_log1p(x: Real<'_>) -> Real<'_> {
    let sum = x + 1.0;
    sum.is(1.0).pick(x, sum.call("log") * (x / (sum - 1.0)))
}

fn log_magnitude(z: Complex<'_>) -> Real<'_> {
    let (large, square) = scaled(z);
    large.call("log") + real_log1p(square) * 0.5
}

pub(super) fn log(z: Complex<'_>) -> Complex<'_> {
    [log_magnitude(z), angle(z)]
}

pub(super) fn log1p([a, b]: Complex<'_>) -> Complex<'_> {
    let ([real, imaginary], near_zero) = (log([a + 1.0, b]), real_log1p(a * (a + 2.0) + b * b) * 0.5);
    [(a.abs() + b.abs()).is_below(a.constant(0.5)).pick(near_zero, real), imaginary]
}

pub(super) fn sin([a, b]: Complex<'_>) -> Complex<'_> {
    [a.call("sin") * b.call("cosh"), a.call("cos") * b.call("sinh")]
}

pub(super) fn cos([a, b]: Complex<'_>) -> Complex<'_> {
    [a.call("cos") * b.call("cosh"), -(a.call("sin") * b.call("sinh"))]
}

/// Kahan's formula. Where its divisor overflows, the result is 1 or -1 to the last digit.
pub(super) fn tanh([a, b]: Complex<'_>) -> Complex<'_> {
    let (tangent, sine) = (b.call("tan"), a.call("sinh"));
    let scaled_sine = (tangent * tangent + 1.0) * sine;
    let divisor = scaled_sine * sine + 1.0;
    let real = scaled_sine / divisor * a.call("cosh");
    [divisor.is(f64::INFINITY).pick(a.constant(1.0).with_sign_of(a), real), tangent / divisor]
}

/// `-i tanh(iz)`.
pub(super) fn tan([a, b]: Complex<'_>) -> Complex<'_> {
    let [x, y] = tanh([-b, a]);
    [y, -x]
}

/// `e^(w log z)`, where a real `w` never meets the logarithm, which is infinite for 0.
pub(super) fn power<'m>(z: Complex<'m>, [c, d]: Complex<'m>) -> Complex<'m> {
    let (length, angle) = (magnitude(z), angle(z));
    let turn = d.is(0.0).or(length.is(0.0)).pick(c.constant(0.0), d * length.call("log"));
    polar(length.call_with("pow", c) * (-(d * angle)).call("exp"), c * angle + turn)
}

/// `-i log((x + iy) / sqrt(x² + y²))`.
pub(super) fn atan2<'m>(y: Complex<'m>, x: Complex<'m>) -> Complex<'m> {
    let (xx, yy) = (product(x, x), product(y, y));
    let [real, imaginary] = log(quotient([x[0] - y[1], x[1] + y[0]], sqrt([xx[0] + yy[0], xx[1] + yy[1]])));
    [imaginary, -real]
}

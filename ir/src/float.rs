//! MLIR's floating-point formats, and exact conversion between them. Rounding is to nearest, ties to even.

/// Which bit patterns of a format are not numbers.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Specials {
    /// The highest exponent holds the infinities and the NaNs.
    Ieee,
    /// All ones is NaN, and there is no infinity.
    NanAllOnes,
    /// Negative zero is NaN, and there is no infinity.
    NanNegativeZero,
    /// Every pattern is a number.
    None,
}

#[derive(Clone, Copy)]
struct Layout {
    exponent_bits: u32,
    fraction_bits: u32,
    bias: i32,
    specials: Specials,
}

macro_rules! formats {
    ($($name:ident $spelling:literal $width:literal = $exponent:literal + $fraction:literal, $bias:literal, $specials:ident;)*) => {
        /// A floating-point format.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum FloatKind {$(
            #[doc = concat!("`", $spelling, "`.")]
            $name,
        )*}

        impl FloatKind {
            /// The format whose type is written `spelling`.
            pub fn from_spelling(spelling: &str) -> Option<Self> {
                match spelling {
                    $($spelling => Some(Self::$name),)*
                    _ => None,
                }
            }

            /// How the type is written.
            pub fn spelling(self) -> &'static str {
                match self {
                    $(Self::$name => $spelling,)*
                }
            }

            /// The number of bits in a value.
            pub fn width(self) -> u32 {
                match self {
                    $(Self::$name => $width,)*
                }
            }

            fn layout(self) -> Layout {
                match self {$(
                    Self::$name => Layout {
                        exponent_bits: $exponent,
                        fraction_bits: $fraction,
                        bias: $bias,
                        specials: Specials::$specials,
                    },
                )*}
            }
        }
    };
}

// Width = exponent bits + fraction bits, bias, special values.
formats! {
    F4E2M1FN "f4E2M1FN" 4 = 2 + 1, 1, None;
    F6E2M3FN "f6E2M3FN" 6 = 2 + 3, 1, None;
    F6E3M2FN "f6E3M2FN" 6 = 3 + 2, 3, None;
    F8E3M4 "f8E3M4" 8 = 3 + 4, 3, Ieee;
    F8E4M3 "f8E4M3" 8 = 4 + 3, 7, Ieee;
    F8E4M3FN "f8E4M3FN" 8 = 4 + 3, 7, NanAllOnes;
    F8E4M3FNUZ "f8E4M3FNUZ" 8 = 4 + 3, 8, NanNegativeZero;
    F8E4M3B11FNUZ "f8E4M3B11FNUZ" 8 = 4 + 3, 11, NanNegativeZero;
    F8E5M2 "f8E5M2" 8 = 5 + 2, 15, Ieee;
    F8E5M2FNUZ "f8E5M2FNUZ" 8 = 5 + 2, 16, NanNegativeZero;
    F8E8M0FNU "f8E8M0FNU" 8 = 8 + 0, 127, NanAllOnes;
    BF16 "bf16" 16 = 8 + 7, 127, Ieee;
    F16 "f16" 16 = 5 + 10, 15, Ieee;
    TF32 "tf32" 19 = 8 + 10, 127, Ieee;
    F32 "f32" 32 = 8 + 23, 127, Ieee;
    F64 "f64" 64 = 11 + 52, 1023, Ieee;
    F80 "f80" 80 = 15 + 63, 16383, Ieee;
    F128 "f128" 128 = 15 + 112, 16383, Ieee;
}

/// The magnitude of a float, apart from any format.
#[derive(Clone, Copy)]
pub(crate) enum Magnitude {
    /// `significand` × 2^`exponent`.
    Finite {
        significand: u128,
        exponent: i32,
    },
    Infinite,
    /// The payload is aligned to the top bit.
    Nan {
        payload: u128,
    },
}

const fn ones(count: u32) -> u128 {
    (1 << count) - 1
}

impl FloatKind {
    /// The bits of the value of this format that is nearest to `value`.
    ///
    /// A value that is too large becomes infinity, or else NaN, or else the largest that the format has.
    ///
    /// ```
    /// use unbraid_ir::FloatKind;
    ///
    /// assert_eq!(FloatKind::F16.bits_from_f64(1.5), 0x3E00);
    /// assert_eq!(FloatKind::F4E2M1FN.bits_to_f64(FloatKind::F4E2M1FN.bits_from_f64(100.0)), 6.0);
    /// ```
    pub fn bits_from_f64(self, value: f64) -> u128 {
        Self::F64.convert(value.to_bits().into(), self)
    }

    /// The `f64` that is nearest to the value with these bits.
    pub fn bits_to_f64(self, bits: u128) -> f64 {
        f64::from_bits(self.convert(bits, Self::F64) as u64)
    }

    fn convert(self, bits: u128, target: Self) -> u128 {
        if self == target {
            return bits;
        }
        let (negative, magnitude) = self.decode(bits);
        target.encode(negative, magnitude)
    }

    /// The number of significant bits.
    pub(crate) fn precision(self) -> u32 {
        self.layout().fraction_bits + 1
    }

    /// Whether the value with these bits is negative, and its magnitude.
    pub(crate) fn decode(self, bits: u128) -> (bool, Magnitude) {
        let Layout { exponent_bits, fraction_bits, bias, specials } = self.layout();
        let negative = self != Self::F8E8M0FNU && bits >> (self.width() - 1) & 1 == 1;
        let fraction = bits & ones(fraction_bits);
        let biased = bits >> (fraction_bits + u32::from(self == Self::F80)) & ones(exponent_bits);
        let highest = biased == ones(exponent_bits);
        let finite = |significand, biased: u128| Magnitude::Finite {
            significand,
            exponent: biased as i32 - bias - fraction_bits as i32,
        };
        let magnitude = match specials {
            Specials::Ieee if highest && fraction == 0 => Magnitude::Infinite,
            Specials::Ieee if highest => Magnitude::Nan { payload: fraction << (128 - fraction_bits) },
            Specials::NanAllOnes if highest && fraction == ones(fraction_bits) => {
                Magnitude::Nan { payload: 0 }
            }
            Specials::NanNegativeZero if negative && biased | fraction == 0 => Magnitude::Nan { payload: 0 },
            _ if biased == 0 && self != Self::F8E8M0FNU => finite(fraction, 1),
            _ => finite(fraction | 1 << fraction_bits, biased),
        };
        (negative, magnitude)
    }

    fn encode(self, negative: bool, magnitude: Magnitude) -> u128 {
        let Layout { exponent_bits, fraction_bits, specials, .. } = self.layout();
        let all = ones(exponent_bits + fraction_bits);
        let infinity = all - ones(fraction_bits);
        let unsigned = match (magnitude, specials) {
            (Magnitude::Finite { significand, exponent }, _) => self.round(significand, exponent),
            (Magnitude::Nan { payload }, Specials::Ieee) => {
                return self.assemble(negative, infinity | (payload | 1 << 127) >> (128 - fraction_bits));
            }
            _ => all + 1,
        };
        match specials {
            Specials::Ieee => self.assemble(negative, unsigned.min(infinity)),
            Specials::NanNegativeZero if unsigned == 0 || unsigned > all => self.assemble(unsigned > all, 0),
            _ => self.assemble(negative, unsigned.min(all)),
        }
    }

    /// The exponent and fraction fields nearest to `significand` × 2^`exponent`, which may overflow them.
    fn round(self, significand: u128, exponent: i32) -> u128 {
        if significand == 0 {
            return 0;
        }
        let Layout { exponent_bits, fraction_bits, bias, .. } = self.layout();
        let lowest = i32::from(self != Self::F8E8M0FNU);
        let biased = (exponent + significand.ilog2() as i32 + bias).max(lowest);
        if biased >> exponent_bits != 0 {
            return 1 << (exponent_bits + fraction_bits);
        }
        let dropped = biased - bias - fraction_bits as i32 - exponent;
        let kept = if dropped <= 0 {
            significand << -dropped
        } else {
            let dropped = dropped.min(127) as u32;
            (significand + ones(dropped - 1) + (significand >> dropped & 1)) >> dropped
        };
        // The leading bit of `kept` counts as one in the exponent field, and so does a carry out of it.
        (((biased as u128) << fraction_bits) + kept).saturating_sub(1 << fraction_bits)
    }

    /// Adds the sign, and the leading bit that `f80` spells out.
    fn assemble(self, negative: bool, unsigned: u128) -> u128 {
        let sign = u128::from(negative && self != Self::F8E8M0FNU) << (self.width() - 1);
        if self != Self::F80 {
            return sign | unsigned;
        }
        let biased = unsigned >> 63;
        sign | biased << 64 | u128::from(biased != 0) << 63 | unsigned & ones(63)
    }
}

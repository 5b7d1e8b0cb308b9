//! The named ops. Each row gives the op's loops, how each operand is indexed, and what the body computes.
//!
//! A letter is a loop, and the loops are listed from the outside in. Those that do not index the output are
//! reductions. `D`, `H` and `W` are sliding windows: `W` is `w * stride + x * dilation`, and likewise `H` with
//! `h` and `y`, and `D` with `d` and `z`. An operand with no letters is a scalar, and one with `*` has every loop
//! in order, unless it has no dimensions.

use super::ElementwiseKind as Is;
use super::Named;
use super::body::Body::{Convert, Of, Pool, Product, Quantized, Random};
use super::named::Extra::{Cast, Maps, Scalar, Steps};
use super::named::Row;

macro_rules! named_ops {
    ($($op:ident $name:literal $loops:literal $operands:literal $body:expr $(, $extra:ident)?;)*) => {
        /// Which named op an op is. A program that knows the kind as it is compiled can use the op's own type,
        /// such as [`Matmul`].
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum NamedKind {
            $(#[doc = concat!("[`type@", stringify!($op), "`].")] $op,)*
        }

        impl NamedKind {
            /// Every kind.
            pub const ALL: &'static [Self] = &[$(Self::$op),*];
        }

        $(
            #[doc = concat!("`linalg.", $name, "`, whose operands are indexed as `", $operands, "`.")]
            pub type $op = Named<{ NamedKind::$op as usize }>;
        )*

        pub(super) static ROWS: &[Row] = &[$(Row {
            name: concat!("linalg.", $name),
            loops: $loops,
            operands: $operands,
            body: $body,
            extra: [$(Some($extra),)? None][0],
        }),*];
    };
}

named_ops! {
    Copy "copy" "*" "*->*" Convert, Cast;
    Fill "fill" "*" "->*" Convert, Scalar;
    FillRng2D "fill_rng_2d" "mn" ",,->mn" Random;

    Exp "exp" "*" "*->*" Of(Is::Exp);
    Log "log" "*" "*->*" Of(Is::Log);
    Abs "abs" "*" "*->*" Of(Is::Abs);
    Ceil "ceil" "*" "*->*" Of(Is::Ceil);
    Floor "floor" "*" "*->*" Of(Is::Floor);
    NegF "negf" "*" "*->*" Of(Is::NegF);
    Reciprocal "reciprocal" "*" "*->*" Of(Is::Reciprocal);
    Round "round" "*" "*->*" Of(Is::Round);
    Sqrt "sqrt" "*" "*->*" Of(Is::Sqrt);
    Rsqrt "rsqrt" "*" "*->*" Of(Is::Rsqrt);
    Square "square" "*" "*->*" Of(Is::Square);
    Tanh "tanh" "*" "*->*" Of(Is::Tanh);
    Erf "erf" "*" "*->*" Of(Is::Erf);
    Add "add" "*" "*,*->*" Of(Is::Add);
    Sub "sub" "*" "*,*->*" Of(Is::Sub);
    Mul "mul" "*" "*,*->*" Of(Is::Mul);
    Div "div" "*" "*,*->*" Of(Is::Div);
    DivUnsigned "div_unsigned" "*" "*,*->*" Of(Is::DivUnsigned);
    Max "max" "*" "*,*->*" Of(Is::MaxSigned);
    Min "min" "*" "*,*->*" Of(Is::MinSigned);
    PowF "powf" "*" "*,*->*" Of(Is::PowF);
    Select "select" "*" "*,*,*->*" Of(Is::Select);

    Matmul "matmul" "mnk" "mk,kn->mn" Product, Maps;
    BatchMatmul "batch_matmul" "bmnk" "bmk,bkn->bmn" Product, Maps;
    BatchReduceMatmul "batch_reduce_matmul" "bmnk" "bmk,bkn->mn" Product, Maps;
    QuantizedMatmul "quantized_matmul" "mnk" "mk,kn,,->mn" Quantized;
    QuantizedBatchMatmul "quantized_batch_matmul" "bmnk" "bmk,bkn,,->bmn" Quantized;
    Mmt4D "mmt4d" "mnkaec" "mkac,nkec->mnae" Product;
    BatchMmt4D "batch_mmt4d" "bmnkaec" "bmkac,bnkec->bmnae" Product;
    Matvec "matvec" "mk" "mk,k->m" Product;
    Vecmat "vecmat" "nk" "k,kn->n" Product;
    BatchMatvec "batch_matvec" "bmk" "bmk,bk->bm" Product;
    BatchVecmat "batch_vecmat" "bnk" "bk,bkn->bn" Product;
    Dot "dot" "k" "k,k->" Product;

    Conv1D "conv_1d" "wx" "W,x->w" Product;
    Conv2D "conv_2d" "hwyx" "HW,yx->hw" Product;
    Conv3D "conv_3d" "dhwzyx" "DHW,zyx->dhw" Product;
    Conv1DNwcWcf "conv_1d_nwc_wcf" "nwfxc" "nWc,xcf->nwf" Product, Steps;
    Conv1DNcwFcw "conv_1d_ncw_fcw" "nfwcx" "ncW,fcx->nfw" Product, Steps;
    Conv2DNhwcHwcf "conv_2d_nhwc_hwcf" "nhwfyxc" "nHWc,yxcf->nhwf" Product, Steps;
    Conv2DNhwcFhwc "conv_2d_nhwc_fhwc" "nhwfyxc" "nHWc,fyxc->nhwf" Product, Steps;
    Conv2DNhwcHwcfQ "conv_2d_nhwc_hwcf_q" "nhwfyxc" "nHWc,yxcf,,->nhwf" Quantized, Steps;
    Conv2DNhwcFhwcQ "conv_2d_nhwc_fhwc_q" "nhwfyxc" "nHWc,fyxc,,->nhwf" Quantized, Steps;
    Conv2DNchwFchwQ "conv_2d_nchw_fchw_q" "nfhwcyx" "ncHW,fcyx,,->nfhw" Quantized, Steps;
    Conv2DNchwFchw "conv_2d_nchw_fchw" "nfhwcyx" "ncHW,fcyx->nfhw" Product, Steps;
    Conv2DNgchwFgchw "conv_2d_ngchw_fgchw" "ngfhwcyx" "ngcHW,fgcyx->ngfhw" Product, Steps;
    Conv2DNgchwGfchw "conv_2d_ngchw_gfchw" "ngfhwcyx" "ngcHW,gfcyx->ngfhw" Product, Steps;
    Conv2DNhwgcGfhwc "conv_2d_nhwgc_gfhwc" "nhwgfyxc" "nHWgc,gfyxc->nhwgf" Product, Steps;
    Conv2DNhwgcGfhwcQ "conv_2d_nhwgc_gfhwc_q" "nhwgfyxc" "nHWgc,gfyxc,,->nhwgf" Quantized, Steps;
    Conv2DNgchwGfchwQ "conv_2d_ngchw_gfchw_q" "ngfhwcyx" "ngcHW,gfcyx,,->ngfhw" Quantized, Steps;
    Conv3DNdhwcDhwcf "conv_3d_ndhwc_dhwcf" "ndhwfzyxc" "nDHWc,zyxcf->ndhwf" Product, Steps;
    Conv3DNdhwcDhwcfQ "conv_3d_ndhwc_dhwcf_q" "ndhwfzyxc" "nDHWc,zyxcf,,->ndhwf" Quantized, Steps;
    Conv3DNcdhwFcdhw "conv_3d_ncdhw_fcdhw" "nfdhwczyx" "ncDHW,fczyx->nfdhw" Product, Steps;

    DepthwiseConv1DNwcWc "depthwise_conv_1d_nwc_wc" "nwcx" "nWc,xc->nwc" Product, Steps;
    DepthwiseConv1DNcwCw "depthwise_conv_1d_ncw_cw" "nwcx" "ncW,cx->ncw" Product, Steps;
    DepthwiseConv1DNwcWcm "depthwise_conv_1d_nwc_wcm" "nwcmx" "nWc,xcm->nwcm" Product, Steps;
    DepthwiseConv2DNhwcHwc "depthwise_conv_2d_nhwc_hwc" "nhwcyx" "nHWc,yxc->nhwc" Product, Steps;
    DepthwiseConv2DNchwChw "depthwise_conv_2d_nchw_chw" "nhwcyx" "ncHW,cyx->nchw" Product, Steps;
    DepthwiseConv2DNhwcHwcQ "depthwise_conv_2d_nhwc_hwc_q" "nhwcyx" "nHWc,yxc,,->nhwc" Quantized, Steps;
    DepthwiseConv2DNhwcHwcm "depthwise_conv_2d_nhwc_hwcm" "nhwcmyx" "nHWc,yxcm->nhwcm" Product, Steps;
    DepthwiseConv2DNhwcHwcmQ "depthwise_conv_2d_nhwc_hwcm_q" "nhwcmyx" "nHWc,yxcm,,->nhwcm" Quantized, Steps;
    DepthwiseConv3DNdhwcDhwc "depthwise_conv_3d_ndhwc_dhwc" "ndhwzyxc" "nDHWc,zyxc->ndhwc" Product, Steps;
    DepthwiseConv3DNcdhwCdhw "depthwise_conv_3d_ncdhw_cdhw" "ndhwzyxc" "ncDHW,czyx->ncdhw" Product, Steps;
    DepthwiseConv3DNdhwcDhwcm "depthwise_conv_3d_ndhwc_dhwcm" "ndhwmzyxc" "nDHWc,zyxcm->ndhwcm" Product, Steps;

    PoolingNhwcSum "pooling_nhwc_sum" "nhwcyx" "nHWc,yx->nhwc" Pool(Is::Add), Steps;
    PoolingNchwSum "pooling_nchw_sum" "nchwyx" "ncHW,yx->nchw" Pool(Is::Add), Steps;
    PoolingNhwcMax "pooling_nhwc_max" "nhwcyx" "nHWc,yx->nhwc" Pool(Is::MaxSigned), Steps;
    PoolingNhwcMaxUnsigned "pooling_nhwc_max_unsigned" "nhwcyx" "nHWc,yx->nhwc" Pool(Is::MaxUnsigned), Steps;
    PoolingNchwMax "pooling_nchw_max" "nchwyx" "ncHW,yx->nchw" Pool(Is::MaxSigned), Steps;
    PoolingNhwcMin "pooling_nhwc_min" "nhwcyx" "nHWc,yx->nhwc" Pool(Is::MinSigned), Steps;
    PoolingNhwcMinUnsigned "pooling_nhwc_min_unsigned" "nhwcyx" "nHWc,yx->nhwc" Pool(Is::MinUnsigned), Steps;
    PoolingNwcSum "pooling_nwc_sum" "nwcx" "nWc,x->nwc" Pool(Is::Add), Steps;
    PoolingNcwSum "pooling_ncw_sum" "ncwx" "ncW,x->ncw" Pool(Is::Add), Steps;
    PoolingNwcMax "pooling_nwc_max" "nwcx" "nWc,x->nwc" Pool(Is::MaxSigned), Steps;
    PoolingNwcMaxUnsigned "pooling_nwc_max_unsigned" "nwcx" "nWc,x->nwc" Pool(Is::MaxUnsigned), Steps;
    PoolingNcwMax "pooling_ncw_max" "ncwx" "ncW,x->ncw" Pool(Is::MaxSigned), Steps;
    PoolingNwcMin "pooling_nwc_min" "nwcx" "nWc,x->nwc" Pool(Is::MinSigned), Steps;
    PoolingNwcMinUnsigned "pooling_nwc_min_unsigned" "nwcx" "nWc,x->nwc" Pool(Is::MinUnsigned), Steps;
    PoolingNdhwcSum "pooling_ndhwc_sum" "ndhwczyx" "nDHWc,zyx->ndhwc" Pool(Is::Add), Steps;
    PoolingNdhwcMax "pooling_ndhwc_max" "ndhwczyx" "nDHWc,zyx->ndhwc" Pool(Is::MaxSigned), Steps;
    PoolingNdhwcMin "pooling_ndhwc_min" "ndhwczyx" "nDHWc,zyx->ndhwc" Pool(Is::MinSigned), Steps;
}

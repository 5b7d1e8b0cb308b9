//! The bar chart, as SVG.

use crate::Ratio;

const LABELS: f64 = 420.0;
const BARS: f64 = 340.0;
const ROW: usize = 26;
const TOP: usize = 44;

pub(crate) fn draw(ratios: &[Ratio]) -> String {
    let scale = BARS / ratios.iter().map(|ratio| ratio.times).fold(1.0, f64::max);
    let (width, height) = (LABELS + BARS + 60.0, TOP + ROW * ratios.len() + 10);
    let mut svg = format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" font-family="sans-serif" font-size="13">
<rect width="100%" height="100%" fill="#fff"/>
<text x="12" y="24" font-size="15" font-weight="bold">How many times faster unbraid is, on one thread (the line is 1×)</text>
"##
    );
    for (Ratio { job, times }, y) in ratios.iter().zip((TOP..).step_by(ROW)) {
        let (length, baseline, label_end) = (times * scale, y + 14, LABELS - 8.0);
        svg += &format!(
            r##"<text x="{label_end}" y="{baseline}" text-anchor="end">{job}</text>
<rect x="{LABELS}" y="{y}" width="{length:.0}" height="18" fill="#4878b0"/>
<text x="{:.0}" y="{baseline}">{times:.1}×</text>
"##,
            LABELS + length + 6.0
        );
    }
    svg + &format!(
        "<path d=\"M{:.0} {}V{}\" stroke=\"#222\"/>\n</svg>\n",
        LABELS + scale,
        TOP - 4,
        height - 12
    )
}

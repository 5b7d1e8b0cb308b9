//! The reports of `--mlir-timing`, `--mlir-pass-statistics` and `--legalization-graph`. The first two have
//! mlir-opt's layout, so that scripts which read its reports read ours.

use std::fmt::Write;
use std::time::Duration;

use unbraid_ir::{Diagnostic, Result};

use crate::{Metrics, Pipeline};

fn banner(title: &str) -> String {
    let rule = format!("==={}===", "-".repeat(73));
    format!("{rule}\n{:25}... {title} ...\n{rule}", "")
}

pub(super) fn timing(parsing: Duration, passes: &[Metrics], printing: Duration, total: Duration) -> String {
    let in_passes: Duration = passes.iter().filter(|row| row.depth == 0).map(|row| row.time).sum();
    let rest = total.saturating_sub(parsing + in_passes + printing);
    let rows = [(0, "Parser", parsing)]
        .into_iter()
        .chain(passes.iter().map(|row| (row.depth, row.name.as_str(), row.time)))
        .chain([(0, "Output", printing), (0, "Rest", rest), (0, "Total", total)]);

    let mut report = banner("Execution time report");
    _ = write!(report, "\n  Total Execution Time: {:.6} seconds\n", total.as_secs_f64());
    report.push_str("\n  ----Wall Time----  ----Name----");
    for (depth, name, time) in rows {
        let percent = 100.0 * time.div_duration_f64(total.max(Duration::from_nanos(1)));
        _ = write!(report, "\n{:10.6} ({percent:5.1}%)  {}{name}", time.as_secs_f64(), "  ".repeat(depth));
    }
    report
}

pub(super) fn statistics(passes: &[Metrics]) -> String {
    let mut report = banner("Pass statistics report");
    for row in passes {
        let indent = "  ".repeat(row.depth);
        _ = write!(report, "\n{indent}{}", row.name);
        let width = row.statistics.iter().map(|(_, count)| count.to_string().len()).max().unwrap_or(0);
        for (name, count) in &row.statistics {
            _ = write!(report, "\n{indent}  (S) {count:width$} {name}");
        }
    }
    report + "\n"
}

/// The graphs of all conversions, one after the other, as `dot` takes them.
pub(super) fn graphs(pipeline: &Pipeline) -> Result<String> {
    let graphs = pipeline.legalization_graphs();
    if graphs.is_empty() {
        return Err(Diagnostic::new("`--legalization-graph` has nothing to draw: no pass is a conversion"));
    }
    Ok(graphs.iter().map(|(pass, graph)| format!("// {pass}\n{}\n", graph.trim_end())).collect())
}

//! For runs that differ only in their threads: how much faster each is than the one on one thread.

use entail_api::{Request, VerifyRequest};
use leptos::prelude::*;

use super::rows::Row;
use crate::widgets::{Axis, Plot, stroke};

pub fn view(rows: &[Row]) -> Option<AnyView> {
    let mut requests: Vec<Request> =
        rows.iter().map(|row| Some(row.run.as_ref()?.request.clone())).collect::<Option<_>>()?;
    let threads: Vec<usize> = requests
        .iter_mut()
        .map(|request| request.get_mut::<VerifyRequest>()?.threads.take())
        .collect::<Option<_>>()?;
    requests.windows(2).all(|pair| pair[0] == pair[1]).then_some(())?;
    // A run without a verdict took the time limit, which says nothing of its speed.
    let time = |row: &Row| row.headline()?.tone.is_decided().then_some(row.report()?.time_ms);
    let mut times: Vec<(usize, f64)> = threads
        .into_iter()
        .zip(rows)
        .filter_map(|(count, row)| Some((count, time(row)?)))
        .collect();
    times.sort_by_key(|&(count, _)| count);
    let [(1, alone), .., (most @ 2.., _)] = times[..] else { return None };

    let points: Vec<(f64, f64)> =
        times.iter().map(|&(count, time)| (count as f64, alone / time)).collect();
    let most = most as f64;
    let top = points.iter().map(|&(_, factor)| factor).fold(most, f64::max);
    let plot =
        Plot { x: Axis::linear("threads", 0.0, most), y: Axis::linear("speed-up", 0.0, top) };
    let path: Vec<String> = points.iter().map(|&(count, factor)| plot.at(count, factor)).collect();
    let mut content = vec![
        stroke("diagonal", format!("M{}L{}", plot.at(0.0, 0.0), plot.at(most, most))),
        stroke("edge", format!("M{}", path.join("L"))),
    ];
    let words = |&(count, factor): &(f64, f64)| format!("{factor:.2} on {count}");
    content.extend(points.iter().map(|point| plot.mark(0, (point.0, point.1, words(point)))));
    let figures = points[1..].iter().map(words).collect::<Vec<_>>().join(", ");
    let view = view! {
        <section class="stack tight" aria-label="Speed-up">
            <h2>"Speed-up"</h2>
            {plot.frame("Speed-up against threads".into(), content)}
            <p class="muted">
                "The time on one thread over the time on more: " {figures}
                ". The dashed line is a linear speed-up. Threads pay off on long searches, and only \
                 as far as the server has cores."
            </p>
        </section>
    };
    Some(view.into_any())
}

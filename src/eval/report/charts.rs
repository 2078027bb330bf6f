//! The report's charts, as inline SVG. Every value is a fraction.

use std::f64::consts::TAU;

use maud::{Html, html};

use super::percent;

/// The plot's edges, in a picture of 520 by 320.
const LEFT: f64 = 62.0;
const RIGHT: f64 = 500.0;
const TOP: f64 = 18.0;
const BOTTOM: f64 = 272.0;
/// Told apart with any kind of colour vision.
const COLOURS: [&str; 7] = ["#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#444"];

/// One model's data.
pub struct Series<'a, T> {
    pub name: &'a str,
    pub data: T,
}

/// A scale from `low` to 100%.
#[derive(Clone, Copy)]
struct Axis {
    low: f64,
    title: &'static str,
}

impl Axis {
    /// Starts at the highest of 0%, 50% and 75% that is below all the values.
    fn around(values: impl Iterator<Item = f64>, title: &'static str) -> Self {
        let lowest = values.fold(1.0, f64::min);
        Self { low: [0.75, 0.5].into_iter().find(|&low| low < lowest).unwrap_or(0.0), title }
    }

    fn x(self, value: f64) -> f64 {
        tenths(LEFT + (RIGHT - LEFT) * (value - self.low) / (1.0 - self.low))
    }

    fn y(self, value: f64) -> f64 {
        tenths(BOTTOM - (BOTTOM - TOP) * (value - self.low) / (1.0 - self.low))
    }

    fn ticks(self) -> impl Iterator<Item = (f64, String)> {
        (0..=5)
            .map(move |step| self.low + (1.0 - self.low) * f64::from(step) / 5.0)
            .map(|at| (at, format!("{:.0}%", 100.0 * at)))
    }

    fn upright(self) -> Html {
        html! {
            @for (at, label) in self.ticks() {
                line.grid x1=(LEFT) x2=(RIGHT) y1=(self.y(at)) y2=(self.y(at)) {}
                text.end x=(LEFT - 8.0) y=(self.y(at) + 4.0) { (label) }
            }
            text transform=(format!("translate(12 {}) rotate(-90)", (TOP + BOTTOM) / 2.0)) { (self.title) }
        }
    }

    fn level(self) -> Html {
        html! {
            @for (at, label) in self.ticks() { text x=(self.x(at)) y=(BOTTOM + 18.0) { (label) } }
            text x=((LEFT + RIGHT) / 2.0) y=(BOTTOM + 40.0) { (self.title) }
        }
    }
}

/// A group of bars for each label.
pub fn bars(labels: &[String], series: &[Series<Vec<f64>>]) -> Html {
    let (axis, group) = (Axis { low: 0.0, title: "" }, (RIGHT - LEFT) / labels.len() as f64);
    let width = 0.76 * group / series.len() as f64;
    let frame = html! {
        (axis.upright())
        @for (index, label) in labels.iter().enumerate() {
            @let lines = if label.len() > 11 { label.split_once(' ') } else { None };
            @for (line, words) in lines.map_or(vec![&label[..]], |(first, last)| vec![first, last]).iter().enumerate() {
                text x=(tenths(LEFT + group * (index as f64 + 0.5))) y=(BOTTOM + 18.0 + 14.0 * line as f64) { (words) }
            }
        }
    };
    chart(series, frame, |place, values| {
        html! {
            @for (index, &value) in values.iter().enumerate() {
                @let left = LEFT + group * (index as f64 + 0.12) + width * place as f64;
                rect x=(tenths(left)) y=(axis.y(value)) width=(tenths(0.92 * width)) height=(tenths(BOTTOM - axis.y(value))) stroke="none" {
                    title { (percent(value)) }
                }
                @if width > 22.0 { text x=(tenths(left + 0.46 * width)) y=(axis.y(value) - 5.0) { (format!("{:.0}", 100.0 * value)) } }
            }
        }
    })
}

/// Precision against coverage.
pub fn curves(series: &[Series<Vec<(f64, f64)>>]) -> Html {
    const POINTS: usize = 200;
    // The first few rows make a jagged start that says nothing.
    let shown = |curve: &Vec<(f64, f64)>| {
        let mut shown: Vec<_> = curve.iter().rev().step_by(curve.len().div_ceil(POINTS).max(1)).copied().collect();
        shown.retain(|&(coverage, _)| coverage >= 0.02);
        shown
    };
    let across = Axis { low: 0.0, title: "Rows accepted" };
    let up = Axis::around(
        series.iter().flat_map(|series| shown(&series.data)).map(|(_, precision)| precision),
        "Of those, right",
    );
    let frame =
        html! { (up.upright()) (across.level()) line.goal x1=(LEFT) x2=(RIGHT) y1=(up.y(0.9)) y2=(up.y(0.9)) {} };
    chart(series, frame, |_, curve| {
        html! {
            polyline fill="none" points=(coordinates(shown(curve).into_iter().map(|(x, y)| (across.x(x), up.y(y))))) {}
        }
    })
}

/// Consistency against accuracy.
pub fn points(series: &[Series<(f64, f64)>]) -> Html {
    let across = Axis::around(series.iter().map(|series| series.data.0), "Whole path right");
    let up = Axis::around(series.iter().map(|series| series.data.1), "Consistency");
    chart(series, html! { (up.upright()) (across.level()) }, |_, &(x, y)| {
        html! {
            circle cx=(across.x(x)) cy=(up.y(y)) r="7" fill-opacity="0.6" { title { (percent(x)) ", " (percent(y)) } }
        }
    })
}

/// A spoke for each label.
pub fn spider(labels: &[String], series: &[Series<Vec<f64>>]) -> Html {
    let at = |spoke: usize, value: f64| {
        let (sine, cosine) = (TAU * spoke as f64 / labels.len() as f64).sin_cos();
        (tenths(260.0 + 130.0 * value * sine), tenths(160.0 - 130.0 * value * cosine))
    };
    let ring = |values: &[f64]| coordinates(values.iter().enumerate().map(|(spoke, &value)| at(spoke, value)));
    let frame = html! {
        @for value in [0.25, 0.5, 0.75, 1.0] { polygon.grid points=(ring(&vec![value; labels.len()])) {} }
        @for (spoke, label) in labels.iter().enumerate() {
            @let ((rim_x, rim_y), (x, y)) = (at(spoke, 1.0), at(spoke, 1.1));
            line.grid x1="260" y1="160" x2=(rim_x) y2=(rim_y) {}
            text.start[x > 270.0].end[x < 250.0] x=(x) y=(y + 4.0) { (label) }
        }
    };
    chart(series, frame, |_, values| html! { polygon points=(ring(values)) fill-opacity="0.07" {} })
}

/// Draws each series in its colour on `frame`, with a legend if there are several.
fn chart<T>(series: &[Series<T>], frame: Html, draw: impl Fn(usize, &T) -> Html) -> Html {
    let coloured = || series.iter().zip(COLOURS.iter().cycle());
    html! {
        svg viewBox="0 0 520 320" role="img" {
            (frame)
            @for (place, (series, colour)) in coloured().enumerate() {
                g fill=(colour) stroke=(colour) stroke-width="2" { title { (series.name) } (draw(place, &series.data)) }
            }
        }
        @if series.len() > 1 {
            .legend { @for (series, colour) in coloured() { span { i style={ "background: " (colour) } {} (series.name) } } }
        }
    }
}

fn coordinates(points: impl Iterator<Item = (f64, f64)>) -> String {
    points.map(|(x, y)| format!("{x},{y}")).collect::<Vec<_>>().join(" ")
}

fn tenths(value: f64) -> f64 {
    (10.0 * value).round() / 10.0
}

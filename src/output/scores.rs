//! The values and bounds of a run's objectives, in words.

use crate::solver::engine::Assignment;
use crate::solver::model::Model;
use crate::solver::run::{Score, Summary};

fn in_words(value: String, is_of_wishes: bool) -> String {
    if is_of_wishes { value + " in broken wishes" } else { value }
}

/// `objective`, or `objectives`.
pub(crate) fn noun(count: usize) -> &'static str {
    if count == 1 { "objective" } else { "objectives" }
}

/// Such as `objective: 12`.
pub(crate) fn of_solution(model: &Model, values: &Assignment) -> String {
    let texts = Vec::from_iter(model.objectives().map(|objective| {
        in_words(objective.unit.text(values.value(objective.value)), objective.is_of_wishes)
    }));
    format!("{}: {}", noun(texts.len()), texts.join(", "))
}

/// Those of the best solution, if there is one, such as `2 in broken wishes, 15.05`.
pub(crate) fn values(summary: &Summary) -> Option<String> {
    summary.objective?;
    let text = |score: &Score| Some(in_words(score.value_text()?, score.is_of_wishes));
    Some(Vec::from_iter(summary.objectives.iter().filter_map(text)).join(", "))
}

/// Such as `optimal objective: 12`.
pub(crate) fn optimum(summary: &Summary) -> Option<String> {
    Some(format!("optimal {}: {}", noun(summary.objectives.len()), values(summary)?))
}

/// The bounds that are known and, once there is a solution, the gap, which is rounded up.
pub(crate) fn bounds(summary: &Summary) -> Option<String> {
    summary.bound?;
    let bounds = Vec::from_iter(summary.objectives.iter().map_while(Score::bound_text));
    let gap = match summary.gap() {
        None => String::new(),
        Some(gap) if gap > 1.0 => ", gap over 100%".into(),
        Some(gap) => format!(", gap {:.2}%", (1e4 * gap).ceil() / 100.0),
    };
    Some(format!("bound{} {}{gap}", if bounds.len() > 1 { "s" } else { "" }, bounds.join(", ")))
}

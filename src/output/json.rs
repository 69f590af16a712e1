//! Solutions and summaries as JSON.

use std::io::{self, Write};
use std::time::Duration;

use dashu_int::UBig;
use serde::{Deserialize, Serialize, Serializer};
use serde_json::{Map, Number, Value};

use super::wishes::WishRecord;
use crate::language::compile::{Declared, Dimension, Kind, Program};
use crate::solver::engine::Assignment;
use crate::solver::model::Objective;
use crate::solver::run::{Ending, Score, Summary};
use crate::solver::search::{Shard, Statistics};

/// JSON on one line, with a space after each `,` and `:`.
pub(crate) struct Spaced;

impl Spaced {
    /// Stands for a [`Json::Hole`]. JSON escapes it anywhere else.
    pub const HOLE: char = '\0';

    pub fn text(value: &impl Serialize) -> String {
        let mut writer = serde_json::Serializer::with_formatter(Vec::with_capacity(256), Spaced);
        value.serialize(&mut writer).expect("every key is a string");
        String::from_utf8(writer.into_inner()).expect("JSON is UTF-8")
    }
}

impl serde_json::ser::Formatter for Spaced {
    fn begin_array_value<W: Write + ?Sized>(
        &mut self,
        out: &mut W,
        is_first: bool,
    ) -> io::Result<()> {
        out.write_all(if is_first { b"" } else { b", " })
    }

    fn begin_object_key<W: Write + ?Sized>(
        &mut self,
        out: &mut W,
        is_first: bool,
    ) -> io::Result<()> {
        self.begin_array_value(out, is_first)
    }

    fn write_byte_array<W: Write + ?Sized>(&mut self, out: &mut W, _: &[u8]) -> io::Result<()> {
        write!(out, "{}", Spaced::HOLE)
    }

    fn begin_object_value<W: Write + ?Sized>(&mut self, out: &mut W) -> io::Result<()> {
        out.write_all(b": ")
    }
}

#[derive(Serialize)]
#[serde(untagged)]
pub(crate) enum Json<'a> {
    Integer(i64),
    Count(Number),
    /// In a stencil, the place of a value. No other JSON here has bytes.
    Hole(#[serde(serialize_with = "as_bytes")] ()),
    Bool(bool),
    Name(&'a str),
    List(Vec<Json<'a>>),
    Object(#[serde(serialize_with = "as_map")] Vec<(&'a str, Json<'a>)>),
}

impl Json<'_> {
    pub fn count(count: &UBig) -> Json<'static> {
        Json::Count(number(count.to_string()))
    }
}

fn number(digits: String) -> Number {
    digits.parse().expect("these are the digits of a number")
}

/// One line of `--json`.
#[derive(Serialize)]
pub(crate) struct SolutionRecord<'a> {
    pub solution: Json<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub objective: Option<Json<'a>>,
    /// If there are several.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub objectives: Vec<Number>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub broken: Option<Vec<WishRecord<'a>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lets: Option<Map<String, Value>>,
}

fn as_bytes<S: Serializer>((): &(), serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_bytes(&[])
}

fn as_map<S: Serializer>(fields: &[(&str, Json<'_>)], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(fields.iter().map(|(name, value)| (name, value)))
}

impl Program {
    /// A solution as a JSON object with every `var`, whatever `show` says.
    pub fn json(&self, values: &Assignment) -> String {
        Spaced::text(&self.variables_json(|var, kind| self.value_json(values.plain[var], kind)))
    }

    pub(crate) fn solution_record(&self, values: &Assignment) -> SolutionRecord<'_> {
        let value =
            |objective: Objective| number(objective.unit.text(values.value(objective.value)));
        let objectives = Vec::from_iter(self.model().objectives().map(value));
        SolutionRecord {
            solution: self.variables_json(|var, kind| self.value_json(values.plain[var], kind)),
            objective: objectives.first().cloned().map(Json::Count),
            objectives: if objectives.len() > 1 { objectives } else { Vec::new() },
            broken: self.wish_records(values),
            lets: None,
        }
    }

    pub(crate) fn value_json(&self, value: i64, kind: Kind) -> Json<'_> {
        match kind.name(value, &self.enums) {
            Some(name) => Json::Name(name),
            None if kind == Kind::Bool => Json::Bool(value != 0),
            None => Json::Integer(value),
        }
    }

    /// Every `var`, with `cell` for each variable.
    pub(crate) fn variables_json<'a>(&'a self, cell: impl Fn(usize, Kind) -> Json<'a>) -> Json<'a> {
        let array = |it: &Declared| {
            self.nested(&it.dimensions, &mut it.cells().map(|var| cell(var, it.kind)))
        };
        Json::Object(self.outputs.iter().map(|(name, output)| (&**name, array(output))).collect())
    }

    /// An array that is indexed by an enum is an object.
    fn nested<'a>(
        &'a self,
        dimensions: &[Dimension],
        cells: &mut impl Iterator<Item = Json<'a>>,
    ) -> Json<'a> {
        let [Dimension { first, length, kind }, inner @ ..] = dimensions else {
            return cells.next().expect("there is a cell for each place");
        };
        let items = (0..*length).map(|_| self.nested(inner, cells));
        match kind {
            Kind::Enum(_) => Json::Object(
                (*first..).map_while(|at| kind.name(at, &self.enums)).zip(items).collect(),
            ),
            _ => Json::List(items.collect()),
        }
    }
}

/// Whether a model has a solution, as far as is known.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Verdict {
    /// It has one.
    Satisfiable,
    /// It has one that is proved optimal.
    Optimal,
    /// It has none.
    Unsatisfiable,
    /// The work was cut short before it found out.
    Unknown,
}

impl Verdict {
    pub(crate) fn new(has_solution: bool, is_complete: bool) -> Verdict {
        match (has_solution, is_complete) {
            (true, _) => Verdict::Satisfiable,
            (false, true) => Verdict::Unsatisfiable,
            (false, false) => Verdict::Unknown,
        }
    }
}

/// The last line of `--json`, which `merge` reads back.
#[derive(Serialize, Deserialize)]
pub(crate) struct SummaryRecord {
    status: Verdict,
    #[serde(skip_serializing_if = "Option::is_none")]
    objective: Option<Number>,
    #[serde(skip_serializing_if = "Option::is_none")]
    bound: Option<Number>,
    /// For each objective, if there are several.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    objectives: Vec<Option<Number>>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    bounds: Vec<Option<Number>>,
    pub solutions: Number,
    pub complete: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub shard: Option<ShardRecord>,
    #[serde(skip_deserializing)]
    stats: Option<EffortRecord>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct ShardRecord {
    pub number: u32,
    pub total: u32,
    pub version: String,
    pub fingerprint: String,
}

#[derive(Serialize)]
struct EffortRecord {
    nodes: u64,
    failures: u64,
    seconds: Number,
}

impl Summary {
    /// The summary as `--json` prints it, given how long the run took by the caller's clock.
    pub fn json(&self, elapsed: Duration) -> String {
        Spaced::text(&self.record(elapsed))
    }

    pub(crate) fn record(&self, elapsed: Duration) -> SummaryRecord {
        let several = if self.objectives.len() > 1 { &self.objectives[..] } else { &[] };
        let (Statistics { nodes, failures, .. }, complete) =
            (self.statistics, self.ending == Ending::Complete);
        let has_solution = self.solutions != 0 || self.objective.is_some();
        let shard = |(Shard { number, total }, fingerprint)| ShardRecord {
            number,
            total,
            version: env!("CARGO_PKG_VERSION").into(),
            fingerprint,
        };
        SummaryRecord {
            status: if self.is_optimal() {
                Verdict::Optimal
            } else {
                Verdict::new(has_solution, complete)
            },
            objective: self.objective_text().map(number),
            bound: (self.objectives.first().and_then(Score::bound_text))
                .filter(|_| !self.is_optimal() && !complete)
                .map(number),
            objectives: several.iter().map(|score| score.value_text().map(number)).collect(),
            bounds: several.iter().map(|score| score.bound_text().map(number)).collect(),
            solutions: number(self.solutions.to_string()),
            complete,
            shard: self.shard.clone().map(shard),
            stats: Some(EffortRecord {
                nodes,
                failures,
                seconds: number(format!("{:.6}", elapsed.as_secs_f64())),
            }),
        }
    }
}

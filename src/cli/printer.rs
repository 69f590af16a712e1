//! Prints the solutions of one run, and how it ended.

use std::io::{self, IsTerminal, Write};
use std::time::Instant;

use anstream::{AutoStream, ColorChoice};
use dashu_int::UBig;
use serde::Serialize;

use super::each::{Placed, PuzzleNumber};
use super::flags::Solving;
use super::inputs::save;
use super::terminal::{has_escape_codes, say, warn};
use super::watchdog::{cause_of_stop, status_of_stop};
use crate::language::compile::Program;
use crate::output::{Look, Picture, SolutionRecord, Spaced, Stencil, Verdict, progress, scores};
use crate::report::{Error, plural};
use crate::solver::engine::Assignment;
use crate::solver::run::{Ending, Summary};
use crate::solver::search::{Options, Statistics};
use crate::tools::{Candidates, Census, LeastRecord, candidates, candidates_to_draw};

/// How many differences between two solutions `--unique` lists.
const MAX_DIFFERENCES: usize = 20;

/// Whether the output goes to a terminal, and whether it may have colour.
static TERMINAL: std::sync::LazyLock<[bool; 2]> = std::sync::LazyLock::new(|| {
    let out = std::io::stdout();
    [
        out.is_terminal(),
        AutoStream::choice(&out) != ColorChoice::Never
            && (has_escape_codes() || !out.is_terminal()),
    ]
});

pub(super) struct Printer<'a> {
    pub flags: &'a Solving,
    pub out: &'a mut dyn Write,
    pub place: Option<PuzzleNumber>,
    pub start: Instant,
    /// Whether the last solution took several lines, and so needs an empty one after it.
    is_multiline: bool,
    pub first_two: Vec<Assignment>,
    stencil: Option<Stencil>,
    least: Option<LeastRecord>,
}

#[derive(Serialize)]
struct WithLeast<T> {
    #[serde(skip_serializing_if = "Option::is_none")]
    least: Option<LeastRecord>,
    #[serde(flatten)]
    fields: T,
}

/// `given` are the variables that are clues, besides those that the program knows of.
pub(super) fn look(program: &Program, given: impl Iterator<Item = usize>) -> Look {
    let [has_blocks, has_colour] = *TERMINAL;
    Look {
        has_blocks,
        bold: given.chain(program.given_vars()).take_while(|_| has_colour).collect(),
    }
}

impl<'a> Printer<'a> {
    pub fn new(flags: &'a Solving, start: Instant, out: &'a mut dyn Write) -> Self {
        Printer {
            flags,
            out,
            place: None,
            start,
            is_multiline: false,
            first_two: Vec::new(),
            stencil: None,
            least: None,
        }
    }

    pub fn json(&mut self, fields: impl Serialize) -> io::Result<()> {
        writeln!(self.out, "{}", Spaced::text(&Placed { place: self.place, fields }))
    }

    pub fn solution(
        &mut self,
        program: &Program,
        look: &Look,
        values: &Assignment,
    ) -> io::Result<()> {
        self.first_two.extend((self.first_two.len() < 2).then(|| values.clone()));
        if self.flags.lets {
            let lets = Some(program.lets_record(values));
            return self.json(SolutionRecord { lets, ..program.solution_record(values) });
        } else if self.flags.json && !Stencil::suits(program) {
            return self.json(program.solution_record(values));
        } else if self.flags.json {
            let new = || Stencil::new(program, |fields| Placed { place: self.place, fields });
            return self.out.write_all(self.stencil.get_or_insert_with(new).fill(program, values));
        }
        let text = program.text_with(values, look);
        let has_gap = std::mem::replace(&mut self.is_multiline, text.lines().nth(1).is_some());
        let gap = if has_gap { "\n" } else { "" };
        write!(self.out, "{gap}{}", if text.is_empty() { "satisfiable\n" } else { &text })
    }

    /// A solution that is better than the last, and in text its objective.
    pub fn improvement(
        &mut self,
        program: &Program,
        look: &Look,
        values: &Assignment,
    ) -> io::Result<()> {
        self.first_two.clear();
        self.solution(program, look, values)?;
        self.is_multiline = true;
        if self.flags.json {
            return Ok(());
        }
        writeln!(self.out, "{}", scores::of_solution(program.model(), values))
    }

    /// The value that `--least` has found. In JSON it waits for the summary.
    pub fn least(&mut self, words: &str, record: LeastRecord) -> io::Result<()> {
        self.least = Some(record);
        if self.flags.json { Ok(()) } else { writeln!(self.out, "{words}") }
    }

    /// For a run in which `--least` has found none. It returns the exit status.
    pub fn no_least(
        &mut self,
        words: &str,
        record: LeastRecord,
        summary: &Summary,
    ) -> Result<u8, Error> {
        self.least = Some(record);
        let lines = match summary.ending {
            Ending::CutShort => vec![format!("unknown: {}; {words}", cause_of_stop())],
            _ => vec![words.into()],
        };
        self.conclude(summary, lines, None)
    }

    /// What comes between several solutions and their summary.
    pub fn differences(&mut self, program: &Program) -> io::Result<()> {
        let ([first, second], Solving { count, unique, json: false, .. }) =
            (&self.first_two[..], self.flags)
        else {
            return Ok(());
        };
        if self.is_multiline && (*count || *unique) {
            writeln!(self.out)?;
        }
        if !unique {
            return Ok(());
        }
        let differing = Vec::from_iter(
            program.model().visible().filter(|&x| first.value(x) != second.value(x)),
        );
        writeln!(
            self.out,
            "not unique: these two solutions differ in {}",
            plural(differing.len(), "place")
        )?;
        for &x in differing.iter().take(MAX_DIFFERENCES) {
            let (name, kind) = program.name_of(x.index());
            let [a, b] = [first, second].map(|values| kind.show(values.value(x), &program.enums));
            writeln!(self.out, "  {name}: {a} or {b}")?;
        }
        if differing.len() > MAX_DIFFERENCES {
            writeln!(self.out, "  and {} more", differing.len() - MAX_DIFFERENCES)?;
        }
        Ok(())
    }

    /// For a run that was cut short before it began. It returns the exit status, as the next two
    /// do.
    pub fn nothing(&mut self) -> Result<u8, Error> {
        let shard = self.flags.shard.map(|shard| (shard, String::new()));
        self.summary(&Summary { shard, ..Summary::default() }, None)
    }

    pub fn summary(
        &mut self,
        summary: &Summary,
        symmetries: Option<(UBig, bool)>,
    ) -> Result<u8, Error> {
        self.conclude(summary, verdict(summary, self.flags), symmetries)
    }

    /// `lines` are the summary as text.
    fn conclude(
        &mut self,
        summary: &Summary,
        lines: Vec<String>,
        symmetries: Option<(UBig, bool)>,
    ) -> Result<u8, Error> {
        let (flags, elapsed) = (self.flags, self.start.elapsed());
        if flags.json {
            self.json(WithLeast { least: self.least.clone(), fields: summary.record(elapsed) })?
        } else {
            lines.iter().try_for_each(|line| writeln!(self.out, "{line}"))?
        }
        if flags.stats {
            self.out.flush()?;
            let Statistics { nodes, failures, learned, restarts, moves, states, overflows, .. } =
                summary.statistics;
            say(format_args!(
                "solutions: {}\nnodes: {nodes}\nfailures: {failures}",
                summary.solutions
            ));
            let rare = [
                ("clauses learned", learned),
                ("restarts", restarts),
                ("local search moves", moves),
                ("states", states),
                ("times that --memory was full", overflows),
            ];
            rare.iter()
                .filter(|it| it.1 > 0)
                .for_each(|(name, count)| say(format_args!("{name}: {count}")));
            if let techniques @ [_, ..] = &summary.statistics.techniques()[..]
                && (flags.count || flags.all && summary.statistics.has_shortcut())
            {
                let verb = if flags.count { "counted" } else { "listed" };
                say(format_args!("{verb} by: {}", techniques.join(", ")));
            }
            if let Some((order, is_whole)) = symmetries {
                say(format_args!(
                    "symmetry group order: {}{order}",
                    if is_whole { "" } else { "at least " }
                ));
            }
            say(format_args!("seconds: {:.3}", elapsed.as_secs_f64()));
            progress::workers(summary).iter().for_each(|line| say(format_args!("{line}")));
        }
        Ok(match summary.ending {
            Ending::CutShort => status_of_stop(),
            Ending::Enough if flags.unique => 4,
            // A job scheduler would take any other status for a failure, and run the shard again.
            _ if flags.shard.is_some() => 0,
            _ => u8::from(summary.solutions == 0),
        })
    }

    pub fn candidates(&mut self, program: &Program, options: &Options) -> Result<u8, Error> {
        let model = program.model();
        let found = match self.flags.count.then(|| Census::new(model, options)?.candidates()) {
            Some(Err(Error::Stopped { .. })) => Candidates::unknown(model),
            Some(found) => found?,
            None if self.flags.svg.is_some() => candidates_to_draw(model, options)?,
            None => candidates(model, options)?,
        };
        if let Some(path) = &self.flags.svg {
            program.drawing.as_ref().ok_or_else(Picture::missing)?;
            match found.picture(program) {
                Some(picture) => save(path, &picture.svg())?,
                None => warn(format!("there are no candidates to draw in {}", path.display())),
            }
        }
        match found.status {
            _ if self.flags.json => {
                self.json(WithLeast { least: self.least.clone(), fields: found.record(program) })?
            }
            Verdict::Satisfiable => write!(self.out, "{}", found.text(program))?,
            Verdict::Unsatisfiable => writeln!(self.out, "no solution")?,
            _ => {}
        }
        if !found.is_complete && !self.flags.json {
            let rest = if self.flags.count {
                " before the solutions were counted"
            } else {
                "; there may be more candidates"
            };
            writeln!(self.out, "{}{rest}", cause_of_stop())?;
        }
        Ok(if found.is_complete {
            u8::from(found.status != Verdict::Satisfiable)
        } else {
            status_of_stop()
        })
    }
}

/// What follows the solutions in text.
fn verdict(summary: &Summary, flags: &Solving) -> Vec<String> {
    let (cause, found) = (cause_of_stop(), &summary.solutions);
    if let (Some(best), false) = (scores::values(summary), summary.is_optimal()) {
        let cause = if summary.ending == Ending::Enough { "within the gap" } else { cause };
        let bound = scores::bounds(summary).map(|bound| format!("; {bound}")).unwrap_or_default();
        let noun = scores::noun(summary.objectives.len());
        return vec![format!("best {noun} so far: {best} ({cause}; not proved best{bound})")];
    }
    let optimum = scores::optimum(summary).filter(|_| !flags.count);
    let verdict = match summary.ending {
        Ending::CutShort | Ending::Enough if flags.count => Some(format!("at least {found}")),
        _ if flags.count => Some(found.to_string()),
        Ending::CutShort if *found == 0 && flags.uniform => {
            Some(format!("unknown: {cause} while counting the solutions for a fair draw"))
        }
        Ending::CutShort if *found == 0 => {
            let bound =
                scores::bounds(summary).map(|bound| format!("; {bound}")).unwrap_or_default();
            Some(format!("unknown: {cause} before any solution was found{bound}"))
        }
        Ending::CutShort => Some(format!("{cause} after {found} found; there may be more")),
        Ending::Complete if *found == 0 && flags.shard.is_some() => {
            Some("no solution in this shard".into())
        }
        Ending::Complete if *found == 0 => Some("no solution".into()),
        Ending::Complete if flags.unique => Some("the solution is unique".into()),
        _ => None,
    };
    optimum.into_iter().chain(verdict).collect()
}

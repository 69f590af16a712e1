//! Blank cells, which a model may test for but never compute with.
//!
//! A variable index may or may not land on a blank. Whether it can is known only once all the
//! constraints are: the model is then compiled again with an unknown number for each such use, and
//! a search must show that no solution picks a blank.

use std::sync::Arc;

use dashu_int::IBig;

use crate::language::compile::compiler::{Call, Compiler, Result};
use crate::language::compile::scope::{Meaning, Namespace, Scope};
use crate::language::compile::value::{
    BlankCell, BlankUse, Kind, MaybeBlank, Number, StandIn, Value, verdict,
};
use crate::language::syntax::tree::{Node, NodeKind, Operator};
use crate::report::{Diagnostic, Span, Stop, error};
use crate::solver::model::{Condition, Sum};
use crate::solver::run::{Answer, Refuter};
use crate::solver::search::Options;

/// How long the search tries to rule one blank out, in its turns.
const TURNS: u64 = 200;

/// `is_blank(item)`, where `stand_in` may stand for a blank; or `is_blank(clues, cell)`.
pub(super) fn is_blank(
    compiler: &mut Compiler<'_>,
    call: Call,
    mut stand_in: Option<i64>,
) -> Result<Value> {
    let mut value = call.values[0].clone();
    if call.values.len() == 2 {
        let cell = compiler.cell_of(&call.values[1..], call.spans[1])?;
        let clues = compiler.rows_of(&value, call.spans[0])?;
        let clue = clues.cell(cell).ok_or_else(|| compiler.outside(cell, call.spans[1]))?;
        (value, stand_in) = (compiler.settle(clue.clone(), call.span)?, clues.blank_number());
        compiler.note_no_clue(&value);
        let is_unstated_false =
            clues.stand_in == StandIn::Unstated && stand_in.is_some() && value.is_condition();
        if value.is_zero() && (clues.stand_in == StandIn::Unclear || is_unstated_false) {
            let zero = compiler.brief(&value).unwrap_or_default();
            return Err(error!(call.spans[0], "a {zero} among these clues could be a clue or a blank").hint(format!(
                "declare their parameter with `blank {zero}` if it is a blank, or `blank -1` if it is a clue"
            )));
        }
    }
    Ok(match (&value, stand_in) {
        _ if value.is_blank() => Value::Bool(true),
        (Value::String(_), _) => Value::Bool(false),
        (Value::MaybeBlank(it), _) => {
            Value::Condition(compiler.graph.any(it.cells.iter().map(|it| it.is_picked).collect()))
        }
        (Value::Text(_), _) => {
            compiler.compare(Operator::Equal, &value, &Value::String("".into()), [call.span; 2])?
        }
        (_, Some(blank)) => {
            let number = compiler.scalar(&value, call.spans[0])?;
            verdict(
                compiler.graph.is_zero(number.top.shifted(-IBig::from(blank))),
                number.is_constant,
            )
        }
        _ if value.is_list() => return Err(compiler.mismatch("one item", &value, call.spans[0])),
        _ => Value::Bool(false),
    })
}

impl Compiler<'_> {
    /// The number that stands for a blank in the list that an item is picked from, or in the
    /// parameter that it is.
    pub fn blank_of(&self, item: &Node, scope: &Scope) -> Option<i64> {
        match &item.kind {
            NodeKind::Index(list, _) => self.blank_of(list, scope),
            NodeKind::Name(name) => match self.modules.find(scope, Namespace::Values, name)? {
                Meaning::Value(Value::List(list))
                    if let StandIn::Value(blank, _) = list.stand_in =>
                {
                    Some(blank)
                }
                _ => self.blanks.declared.get(&self.modules.declaration(scope, name)?).copied(),
            },
            _ => None,
        }
    }

    /// Whether a comparison only asks what a cell holds, or whether it holds anything, as `= 3` and
    /// `> 0` do. Only then may a blank stand for 0. Among decimals, `>= 1` asks more.
    pub fn is_test(&self, operator: Operator, a: &Value, b: &Value) -> bool {
        let is_one =
            |value: &Value| !self.has_prices && matches!(value, Value::Integer(it) if it.is_one());
        let is_known = |value: &Value| value.is_constant() || matches!(value, Value::MaybeBlank(_));
        match operator {
            Operator::Greater | Operator::AtMost => b.is_zero() || is_one(a),
            Operator::Less | Operator::AtLeast => is_one(b) || a.is_zero(),
            _ => is_known(a) && is_known(b),
        }
    }

    /// Whether this is all of a statement such as `x[r, c] = clues[r, c]`, which copies a puzzle's
    /// blank into a variable as 0. Where the variable cannot be 0, the blank is the mistake.
    pub fn is_copy(&self, operator: Operator, a: &Value, b: &Value, span: Span) -> bool {
        let copies = |blank: &Value, variable: &Value| {
            let is_in_grid = matches!(blank, Value::MaybeBlank(it) if it.cells[0].is_in_grid);
            let fits = operator == Operator::Equal && self.may_be_zero(variable);
            let is_plain = blank.is_blank() && matches!(variable, Value::Variable(..));
            is_plain && is_in_grid && (fits || operator == Operator::NotEqual)
        };
        self.here.required_span == Some(span) && (copies(a, b) || copies(b, a))
    }

    /// Notes that the model takes this, if it is a blank of a grid, for a cell with no clue.
    pub fn note_no_clue(&mut self, value: &Value) {
        if let Value::MaybeBlank(blank) = value
            && let [BlankCell { parameter, is_in_grid: true, .. }] = &blank.cells[..]
            && !self.blanks.clue_grids.contains(parameter)
        {
            self.blanks.clue_grids.insert(parameter.clone());
        }
    }

    /// Whether it is such a blank, which a sum of clues passes over.
    pub fn is_no_clue(&self, blank: &MaybeBlank) -> bool {
        blank.picker.is_none() && self.blanks.clue_grids.contains(&blank.cells[0].parameter)
    }

    /// The number in a cell that may be blank, which matters only where `is_needed` holds.
    pub fn unless_blank(
        &mut self,
        value: &MaybeBlank,
        is_needed: Condition,
        span: Span,
    ) -> Result<Number> {
        let number = self.scalar(&value.filled, span)?;
        if value.filled.is_condition() {
            return Ok(number);
        }
        self.blanks.reads += 1;
        let is_needed = self.graph.all([&self.here.premises[..], &[is_needed]].concat());
        for cell in &value.cells {
            let span = self.here.library_call.unwrap_or(span);
            let used = BlankUse { cell: cell.clone(), span, picker: value.picker };
            match self.graph.both(is_needed, cell.is_picked) {
                Condition::TRUE => return Err(self.missing_number(&used)),
                Condition::FALSE => {}
                is_used => _ = self.blanks.uses.entry(is_used).or_insert(used),
            }
        }
        if !self.blanks.is_probing {
            return Ok(number);
        }
        let unknown = self.graph.model.helper(i64::from(i32::MIN)..=i64::from(i32::MAX));
        Ok(Number { top: Sum::of_view(unknown), is_constant: false, ..number })
    }

    /// Does some work whose result matters only where a condition holds.
    pub fn assuming<T>(&mut self, premise: Condition, work: impl FnOnce(&mut Self) -> T) -> T {
        self.here.premises.push(premise);
        let result = work(self);
        self.here.premises.pop();
        result
    }

    /// One side of a product. It may be blank wherever the other side is 0.
    pub fn factor(&mut self, value: &Value, other: &Value, span: Span) -> Result<Number> {
        match value {
            Value::MaybeBlank(value) if !matches!(other, Value::MaybeBlank(_)) => {
                let other = self.number(other, span)?;
                let is_needed = !self.graph.is_zero(other.top);
                self.unless_blank(value, is_needed, span)
            }
            _ => self.number(value, span),
        }
    }

    /// As [`select`](Self::select), where some options may be blank.
    pub fn select_with_blanks(
        &mut self,
        position: &Sum,
        defined: Condition,
        options: &[Option<Value>],
        span: Span,
    ) -> Result<Value> {
        let mut cells = Vec::new();
        for (at, option) in options.iter().enumerate() {
            let Some(Value::MaybeBlank(option)) = option else { continue };
            self.tick(option.cells.len() as u64, span)?;
            let is_here = self.graph.is_zero(position.clone().shifted(-IBig::from(at)));
            let is_here = self.graph.both(defined, is_here);
            for cell in &option.cells {
                let is_picked = self.graph.both(is_here, cell.is_picked);
                cells.push(BlankCell { is_picked, ..cell.clone() });
            }
        }
        let filled = options.iter().map(|option| Some(option.as_ref()?.filled().clone()));
        let filled = self.select(position, defined, &Vec::from_iter(filled), span)?;
        Ok(Value::MaybeBlank(Arc::new(MaybeBlank { filled, cells, picker: Some(self.graph.span) })))
    }

    /// Fails unless the constraints rule out every blank that arithmetic could meet.
    pub fn rule_out_blanks(&mut self, stop: &Stop) -> Result<()> {
        let mut questions = Vec::new();
        for &is_used in self.blanks.uses.keys() {
            let question = self.graph.model.helper(0..=1).at_least(1);
            self.graph.require_if(question, is_used)?;
            questions.push(question);
        }
        let options = Options { stop: stop.clone(), ..Options::default() };
        let mut refuter = Refuter::new(self.graph.model.clone(), &options);
        for (used, question) in self.blanks.uses.values().zip(questions) {
            let answer = refuter.as_mut().map(|refuter| refuter.ask(&[question], TURNS));
            self.budget.check(used.span)?;
            if !matches!(answer, None | Some(Ok(Answer::Core(_)))) {
                return Err(self.missing_number(used));
            }
        }
        Ok(())
    }

    fn missing_number(&self, used: &BlankUse) -> Diagnostic {
        let name = &used.cell.parameter;
        let rule = |picker| {
            format!("if it cannot be chosen, require `not is_blank({})`", self.sources.text(picker))
        };
        error!(used.cell.place, "`{name}` has a blank here, and the model needs a number")
            .label(used.span, "it is needed here")
            .hint(format!("fill it in; or, if a blank means 0, declare `{name}` with `blank 0`"))
            .maybe_hint(used.picker.map(rule))
            .about_data()
    }
}

/// What the blanks of one parameter are read as.
pub(crate) struct Blanks {
    pub parameter: Arc<str>,
    /// The declared `blank`, or the empty string among words.
    pub stand_in: Option<Value>,
    pub kind: Kind,
    pub is_in_grid: bool,
    /// Whether they only hold the place of clues that are to come, so that none is a mistake.
    pub are_placeholders: bool,
}

impl Blanks {
    pub fn at(&self, place: Span) -> Value {
        if let Some(value) = &self.stand_in {
            return value.clone();
        }
        let (parameter, is_in_grid) = (self.parameter.clone(), self.is_in_grid);
        let is_picked = Condition::constant(!self.are_placeholders);
        let cell = BlankCell { is_picked, place, parameter, is_in_grid };
        let filled = Value::of_kind(0, self.kind);
        Value::MaybeBlank(Arc::new(MaybeBlank { filled, cells: vec![cell], picker: None }))
    }
}

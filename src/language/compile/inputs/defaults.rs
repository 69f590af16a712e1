//! Refuses a parameter's default where the data file was probably meant to replace it.

use std::path::Path;

use super::files::is_array;
use crate::language::compile::compiler::{Compiler, Result};
use crate::language::data::{Offer, Sheet, is_named};
use crate::language::syntax::tree::{NodeKind, Param};
use crate::report::{Diagnostic, Span, advice, error};

/// Whether a heading such as `Max. Capacity`, `cap` or `capacities` may mean a name, or shares a
/// long word with it, as `Maximum hours` does with `max_hours`.
fn resembles(heading: &str, name: &str) -> bool {
    let [heading, name] = [heading, name].map(|text| {
        let words = text.split(|c: char| !c.is_alphanumeric());
        Vec::from_iter(words.map(str::to_lowercase))
    });
    let shares_word = name.iter().any(|word| word.chars().count() > 3 && heading.contains(word));
    let (heading, name) = (heading.concat(), name.concat());
    let shorter = heading.chars().count().min(name.chars().count());
    let is_part = heading.contains(&name) || name.contains(&heading);
    let is_near = || strsim::osa_distance(&heading, &name) <= (shorter + 1) / 3;
    heading == name || shares_word || shorter >= 3 && (is_part || is_near())
}

fn kept_default(param: &Param, span: Span, message: String) -> Diagnostic {
    let name = &param.name.text;
    Diagnostic::new(span, message).label(param.name.span, "this would keep its default").hint(
        format!(
            "give it a column or a top-level key named `{name}`, or pass {}",
            advice::setting(name, "…")
        ),
    )
}

impl Compiler<'_> {
    /// `left` are the parameters that nothing has set.
    pub fn refuse_near_names(
        &self,
        params: &[&Param],
        left: &[&Param],
        offers: &[Offer],
    ) -> Result<()> {
        let is_taken = |offer: &&Offer| {
            let mut set = params.iter().filter(|param| self.supplied.has(param));
            set.any(|param| is_named(&offer.name, &param.name.text))
        };
        let is_lettered = |offer: &&Offer| offer.name.chars().count() < 2;
        for param in left.iter().filter(|param| param.default.is_some()) {
            let name = &param.name.text;
            let mut spare = offers.iter().filter(|offer| !is_taken(offer) && !is_lettered(offer));
            let is_near = |it: &&Offer| (it.is_one || is_array(param)) && resembles(&it.name, name);
            if let Some(offer) = spare.find(is_near) {
                let message = format!("`{}` may be meant for the parameter `{name}`", offer.name);
                return Err(kept_default(param, offer.span, message));
            }
        }
        Ok(())
    }

    /// A line such as `Capacity: 13` would be skipped as a title, or read as an item.
    pub fn refuse_lost_number(&self, left: &[&Param], sheet: Sheet<'_>) -> Result<()> {
        for param in left.iter().filter(|param| !is_array(param)) {
            if let Some(default) = &param.default
                && let Some(span) = sheet.number_beside(&param.name.text)
                && self.sources.text(span) != self.sources.text(default.span)
            {
                let message = format!("this may be meant for the parameter `{}`", param.name.text);
                return Err(kept_default(param, span, message));
            }
        }
        Ok(())
    }

    /// Lists of one length are about the same things, so they come from the file or from the model.
    pub fn refuse_mixed_samples(&self, set: &[&Param], left: &[&Param], path: &Path) -> Result<()> {
        let listed = |param: &Param| match param.default.as_ref().map(|default| &default.kind) {
            Some(NodeKind::List(items)) if !items.is_empty() => Some(items.len().to_string()),
            _ => None,
        };
        let sizes = |param: &Param| {
            let declared = param.shape.iter().map(|size| self.sources.text(size.span).to_string());
            Vec::from_iter(declared.chain(listed(param).filter(|_| param.shape.is_empty())))
        };
        for param in left.iter().filter(|param| listed(param).is_some()) {
            let own = sizes(param);
            if let Some(other) =
                set.iter().find(|it| sizes(it).iter().any(|size| own.contains(size)))
            {
                let (name, other) = (&param.name.text, &other.name.text);
                return Err(error!(param.name.span, "{} sets `{other}`, and not `{name}`", path.display())
                    .note("its default belongs with the model's own sample")
                    .hint(format!("give it a column or a key named `{name}`; if it never changes, declare it with `let`")));
            }
        }
        Ok(())
    }
}

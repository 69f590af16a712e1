//! How much a model's relaxation is likely to say, before it has been solved.

use crate::solver::engine::Structure;
use crate::solver::model::Model;

/// From 0 to 1: the square of the share of the constraints whose rows are tight. Logic and big-M rows
/// are not. The square was chosen on the MiniZinc Challenge and the everyday optima.
pub(crate) fn trust(model: &Model) -> f64 {
    let is_loose = |structure: Structure<'_>| match structure {
        Structure::Element(_, items, _) => items.iter().any(|item| item.index() != 0),
        Structure::Clause(atoms) => atoms.iter().any(|atom| !model.is_visible[atom.index()]),
        Structure::Opaque
        | Structure::LinearIf(..)
        | Structure::Maximum(..)
        | Structure::Product(..)
        | Structure::Schedule(..) => true,
        _ => false,
    };
    let constraints = model.stop.until_due(&model.constraints);
    let loose = constraints.filter(|constraint| is_loose(constraint.structure())).count();
    (1.0 - loose as f64 / model.constraints.len().max(1) as f64).powi(2)
}

//! The table of functions, and how a call's arguments meet their parameters.

mod grouping;
mod lists;
mod scalars;

pub use lists::keys_of;

use super::fold::Fold;
use super::meter::Meter;
use super::syntax::Call;
use super::unknown::{self, Outcome};
use super::{ExprFault, statistics};
use crate::data::{List, Number, Value};
use crate::text;

type Run = fn(&mut Meter, &Arguments) -> Outcome;

#[derive(Debug)]
pub struct Function {
    pub name: &'static str,
    /// As the manual spells them: one with `=` is optional, and `…` stands for any number more without a name.
    pub parameters: &'static [&'static str],
    pub run: Run,
    /// For a function that can take the items of a comprehension as they come.
    pub fold: Option<Fold>,
}

const fn function(name: &'static str, parameters: &'static [&'static str], run: Run) -> Function {
    Function { name, parameters, run, fold: None }
}

const fn folding(name: &'static str, fold: Fold, run: Run) -> Function {
    Function { name, parameters: &["xs"], run, fold: Some(fold) }
}

pub static FUNCTIONS: &[Function] = &[
    function("abs", &["x"], scalars::abs),
    function("sign", &["x"], scalars::sign),
    function("round", &["x", "ndigits=0"], scalars::round),
    function("sqrt", &["x"], scalars::sqrt),
    function("exp", &["x"], scalars::exp),
    function("log", &["x", "base=e"], scalars::log),
    function("log2", &["x"], scalars::log2),
    function("log10", &["x"], scalars::log10),
    function("numbers", &["text"], scalars::numbers),
    function("lines", &["text"], scalars::lines),
    folding("all", Fold::All, |meter, given| Fold::All.over(meter, given.list(0)?)),
    folding("any", Fold::Any, |meter, given| Fold::Any.over(meter, given.list(0)?)),
    folding("count", Fold::Count, |meter, given| Fold::Count.over(meter, given.list(0)?)),
    folding("sum", Fold::Sum, |meter, given| Fold::Sum.over(meter, given.list(0)?)),
    function("len", &["xs"], lists::len),
    function("min", &["xs", "…"], lists::min),
    function("max", &["xs", "…"], lists::max),
    function("zip", &["xs", "…", "strict=False"], lists::zip),
    function("sorted", &["xs", "reverse=False"], lists::sorted),
    function("keys", &["object"], lists::keys),
    function("values", &["object"], lists::values),
    function("paths", &["files"], lists::paths),
    function("index", &["list", "value"], lists::index),
    function("group", &["xs", "keys"], grouping::group),
    function("unique", &["xs"], grouping::unique),
    function("mean", &["xs"], statistics::mean),
    function("median", &["xs"], statistics::median),
    function("stdev", &["xs"], statistics::stdev),
    function("quantile", &["xs", "q"], statistics::quantile),
    function("pearson", &["xs", "ys"], statistics::pearson),
    function("spearman", &["xs", "ys"], statistics::spearman),
    function("auroc", &["labels", "scores"], statistics::auroc),
    function("holm", &["ps"], statistics::holm),
    function("bh", &["ps"], statistics::bh),
    function("binom_test", &["k", "n", "p", "alternative=\"two-sided\""], statistics::binom_test),
    function("wilcoxon", &["xs", "alternative=\"two-sided\""], statistics::wilcoxon),
    function("mannwhitney", &["xs", "ys", "alternative=\"two-sided\""], statistics::mannwhitney),
    function(
        "permutation",
        &["xs", "clusters=None", "resamples=9999", "seed=0", "alternative=\"two-sided\""],
        statistics::permutation,
    ),
    function("chisq", &["table"], statistics::chisq),
    function("fisher", &["table", "alternative=\"two-sided\""], statistics::fisher),
    function("mcnemar", &["a", "b", "alternative=\"two-sided\""], statistics::mcnemar),
    function("proportion", &["k", "n", "alternative=\"two-sided\"", "level=0.95"], statistics::proportion),
    function(
        "delong",
        &["labels", "scores", "other=None", "alternative=\"two-sided\"", "level=0.95"],
        statistics::delong,
    ),
    function("kappa", &["a", "b"], statistics::kappa),
    function("f1", &["labels", "predicted", "average=\"binary\""], statistics::f1),
    function(
        "ttest",
        &["xs", "ys=None", "mu=0", "paired=False", "equal_var=False", "alternative=\"two-sided\"", "level=0.95"],
        statistics::ttest,
    ),
    function("tost", &["xs", "ys=None", "bounds", "paired=False", "level=0.9"], statistics::tost),
    function("anova", &["groups"], statistics::anova),
    function("ols", &["ys", "predictors", "clusters=None", "alternative=\"two-sided\"", "level=0.95"], statistics::ols),
    function("leaks", &["groups", "splits"], statistics::leaks),
    function("bootstrap", &["xs", "clusters=None", "resamples=2000", "seed=0", "level=0.95"], statistics::bootstrap),
];

pub fn find(name: &str) -> Option<&'static Function> {
    FUNCTIONS.iter().find(|function| function.name == name)
}

impl Function {
    pub fn signature(&self) -> String {
        format!("{}({})", self.name, self.parameters.join(", "))
    }

    fn keywords(&self) -> impl Iterator<Item = &'static str> {
        self.parameters.iter().filter_map(|parameter| parameter.split('=').next()).filter(|name| *name != "…")
    }

    /// The parameter of an argument without a name. Those that `…` stands for come after all the named parameters.
    fn parameter_at(&self, position: usize) -> Option<usize> {
        match self.parameters.iter().position(|parameter| *parameter == "…") {
            Some(more) if position >= more => Some(position - more + self.parameters.len() - 1),
            _ => (position < self.parameters.len()).then_some(position),
        }
    }
}

/// Gives a call its function, and each of its arguments a parameter.
pub fn bind(call: &mut Call) -> Result<(), ExprFault> {
    let name = &call.name;
    let function = find(name).ok_or_else(|| {
        let names = || FUNCTIONS.iter().map(|function| function.name);
        let all = || format!("the functions are {}", names().collect::<Vec<_>>().join(", "));
        let hint = text::did_you_mean(name, names()).unwrap_or_else(all);
        ExprFault::new(call.name_range.clone(), format!("there is no function `{name}`"), hint)
    })?;
    let usage = || format!("it is called as `{}`", function.signature());
    let mut filled = vec![false; function.parameters.len() + call.arguments.len()];
    let mut after_keyword = false;
    for (position, argument) in call.arguments.iter_mut().enumerate() {
        let refuse = |message: String| ExprFault::new(argument.value.range.clone(), message, usage());
        argument.parameter = match &argument.keyword {
            Some((keyword, range)) => function.keywords().position(|known| known == keyword).ok_or_else(|| {
                let hint = text::did_you_mean(keyword, function.keywords()).unwrap_or_else(usage);
                ExprFault::new(range.clone(), format!("`{name}` has no parameter `{keyword}`"), hint)
            })?,
            None if after_keyword => {
                return Err(refuse("an argument without a name follows one with a name".to_owned()));
            }
            None => function
                .parameter_at(position)
                .ok_or_else(|| refuse(format!("`{name}` is given too many arguments")))?,
        };
        after_keyword |= argument.keyword.is_some();
        if std::mem::replace(&mut filled[argument.parameter], true) {
            let keyword = function.keywords().nth(argument.parameter).unwrap_or_default();
            return Err(refuse(format!("`{name}` is given `{keyword}` twice")));
        }
    }
    let is_required = |parameter: &str| !parameter.contains(['=', '…']);
    if let Some((missing, _)) = function.parameters.iter().zip(filled).find(|(it, filled)| is_required(it) && !filled) {
        return Err(ExprFault::new(call.name_range.clone(), format!("`{name}` is not given `{missing}`"), usage()));
    }
    call.function = Some(function);
    Ok(())
}

/// The values of a call, by the position of their parameters. None of them is unknown, and the required ones are there.
pub struct Arguments<'a>(pub &'a [Option<Value>]);

impl Arguments<'_> {
    pub fn optional(&self, position: usize) -> Option<&Value> {
        self.0[position].as_ref()
    }

    pub fn value(&self, position: usize) -> &Value {
        self.optional(position).expect("binding checks for required arguments")
    }

    pub fn number(&self, position: usize) -> Outcome<&Number> {
        unknown::number(self.value(position))
    }

    pub fn list(&self, position: usize) -> Outcome<&List> {
        unknown::list(self.value(position))
    }

    pub fn all(&self) -> impl Iterator<Item = &Value> {
        self.0.iter().flatten()
    }
}

//! One test in one line: its name, the statistic, p, the interval, the effect size and n.

use super::rounding::Rounding;
use super::run::Run;
use super::{Part, interval};
use crate::data::{Number, Value};
use crate::expr::sides::show;

/// An intercept beside slopes is printed only for a clause that is about it.
pub fn is_aside(part: Part) -> bool {
    part.coefficient == Some(0) && Part { coefficient: Some(1), ..part }.field("coef").is_some()
}

pub fn of(part: Part, rounding: &Rounding) -> String {
    let sentence = Sentence { part, run: part.run, rounding };
    let figures = [sentence.statistic(), sentence.p(), sentence.estimate(), sentence.effect(), sentence.size()];
    let figures: Vec<String> = figures.into_iter().flatten().collect();
    let joint = if part.run.function == "ttest" { " " } else { ": " };
    format!("{}{joint}{}", sentence.name(), figures.join(", "))
}

/// An argument, with true minus signs.
fn typeset(value: &Value) -> String {
    show(value).replace('-', "−").replace("e−", "e-")
}

struct Sentence<'a> {
    part: Part<'a>,
    run: &'a Run,
    rounding: &'a Rounding,
}

impl Sentence<'_> {
    fn given(&self, name: &str) -> Option<String> {
        self.run.argument(name).map(typeset)
    }

    fn has(&self, name: &str) -> bool {
        self.run.argument(name).is_some()
    }

    /// Such as "d = 0.83".
    fn figure(&self, symbol: &str, field: &str) -> Option<String> {
        Some(format!("{symbol} = {}", self.rounding.figure(&self.part.field(field)?, 2, &[])))
    }

    fn count(&self, field: &str) -> Option<String> {
        Some(self.rounding.count(&self.part.field(field)?, 1))
    }

    fn name(&self) -> String {
        let name = match self.run.function {
            "ttest" if !self.has("ys") => "One-sample",
            "ttest" if self.run.is_set("paired") => "Paired",
            "ttest" if self.run.is_set("equal_var") => "Student's",
            "ttest" => "Welch's",
            "tost" if self.run.is_set("paired") => "Paired equivalence test (TOST)",
            "tost" => "Equivalence test (TOST)",
            "wilcoxon" => "Wilcoxon signed-rank test",
            "mannwhitney" => "Mann–Whitney U test",
            "permutation" if self.has("clusters") => "Sign-flip permutation test by cluster",
            "permutation" => "Sign-flip permutation test",
            "anova" => "One-way ANOVA",
            "ols" if self.has("clusters") => "Linear regression with clustered errors",
            "ols" => "Linear regression",
            "chisq" => "Chi-squared test",
            "fisher" => "Fisher's exact test",
            "mcnemar" => "McNemar's exact test",
            "proportion" => "Wilson interval",
            "delong" => "DeLong's test",
            "binom_test" => "Exact binomial test",
            "bootstrap" => "Percentile bootstrap",
            other => other,
        };
        match self.part.coefficient {
            Some(0) => format!("{name}, intercept"),
            Some(at) => format!("{name}, predictor {at}"),
            None => name.into(),
        }
    }

    /// What is tested against, unless that is zero.
    fn null(&self) -> Option<String> {
        match self.run.function {
            "tost" => Some(format!("bounds {}", self.given("bounds")?)),
            "binom_test" => Some(format!("against {}", self.given("p")?)),
            _ => interval::null(self.part)
                .first()
                .filter(|null| !null.is_zero())
                .map(|null| format!("against {}", typeset(&null.clone().into()))),
        }
    }

    fn size(&self) -> Option<String> {
        let n = self.count("n").or_else(|| self.given("n")).or_else(|| self.given("xs"))?;
        Some(match (self.run.function, self.given("xs").zip(self.given("ys"))) {
            (function, _) if function == "mcnemar" || self.run.is_set("paired") => format!("n = {n} pairs"),
            (_, Some((first, second))) => format!("n = {first} and {second}"),
            ("anova", _) => format!("n = {n} in {} groups", self.given("groups")?),
            _ => self.clusters().map_or_else(|| format!("n = {n}"), |count| format!("n = {n} in {count} clusters")),
        })
    }

    fn clusters(&self) -> Option<Number> {
        self.run.argument("clusters")?;
        // A regression by clusters has one degree of freedom less than their number.
        self.run.clusters.map(Number::from).or_else(|| Some(self.part.field("df")?.as_number()?.plus(&Number::ONE)))
    }

    fn statistic(&self) -> Option<String> {
        match self.run.function {
            "ttest" | "tost" | "ols" => self.figure(&format!("t({})", self.count("df")?), "t"),
            "anova" => {
                let both: Vec<String> = self.part.field("df")?.items()?.iter().map(show).collect();
                self.figure(&format!("F({})", both.join(", ")), "f")
            }
            "chisq" => self.figure(&format!("χ²({})", self.count("df")?), "statistic"),
            "wilcoxon" => Some(format!("W = {}", self.count("statistic")?)),
            "mannwhitney" => Some(format!("U = {}", self.count("statistic")?)),
            "mcnemar" => Some(format!(
                "{} only in the first, {} only in the second",
                self.count("only_a")?,
                self.count("only_b")?
            )),
            "binom_test" | "proportion" => Some(format!("k = {}", self.given("k")?)),
            "delong" => {
                let distance = self.part.estimate()?.as_number()?.minus(interval::null(self.part).first()?);
                let z = distance.over(self.part.field("se")?.as_number()?)?;
                Some(format!("z = {}", self.rounding.figure(&z.into(), 2, &[])))
            }
            _ => None,
        }
    }

    fn p(&self) -> Option<String> {
        let side = self.run.argument("alternative").and_then(Value::as_str).filter(|side| *side != "two-sided");
        let remarks: Vec<String> =
            side.map(|side| format!("one-sided, {side}")).into_iter().chain(self.null()).collect();
        let remarks = if remarks.is_empty() { String::new() } else { format!(" ({})", remarks.join("; ")) };
        Some(format!("p = {}{remarks}", self.rounding.p(&self.part.field("p")?)))
    }

    fn estimate(&self) -> Option<String> {
        let name = match self.run.function {
            "binom_test" => {
                let share = self.run.argument("k")?.as_number()?.over(self.run.argument("n")?.as_number()?)?;
                return Some(format!("proportion {}", self.rounding.figure(&share.into(), 2, &[])));
            }
            "ols" => "coefficient",
            "proportion" => "proportion",
            "delong" if self.has("other") => "AUROC difference",
            "delong" => "AUROC",
            _ if self.has("ys") => "difference",
            _ => "mean",
        };
        Some(format!("{name} {}", interval::in_words(self.part, self.rounding)?))
    }

    fn effect(&self) -> Option<String> {
        match self.run.function {
            "ttest" | "tost" => self.figure("d", "d"),
            "anova" => self.figure("η²", "eta2"),
            "ols" => self.figure("R²", "r2"),
            "wilcoxon" | "mannwhitney" => self.figure("rank-biserial r", "r"),
            "chisq" => self.figure("Cramér's V", "v"),
            "fisher" => self.figure("odds ratio", "odds_ratio"),
            _ => None,
        }
    }
}

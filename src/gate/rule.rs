//! A plan's expressions, parsed and checked against each other.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use crate::expr::{ExprFault, Expression};
use crate::finding::{Code, Fault};
use crate::project::plan::{Field, Plan, Role};

/// The name of the item that is being judged.
pub const IT: &str = "it";

/// Once the subjects of `each` have taken more steps than this together, no further one is judged.
pub const MAX_STEPS_ACROSS_EACH: u64 = 200_000_000;

/// A fault and the bytes that it concerns in one of a plan's strings.
#[derive(Clone, Debug)]
pub struct PlanFault {
    pub field: Field,
    pub range: Range<usize>,
    pub fault: Fault,
}

/// A plan that is ready to judge evidence.
#[derive(Clone, Debug)]
pub struct Rule {
    pub(super) inputs: BTreeSet<String>,
    /// The inputs that are pinned in the plan.
    pub(super) fixed: BTreeSet<String>,
    /// The `[let]` definitions that the rule uses, each after the definitions that it needs.
    pub(super) lets: Vec<(String, Expression)>,
    /// The names whose values differ between subjects.
    pub(super) varying: BTreeSet<String>,
    pub(super) each: Option<Expression>,
    pub(super) label: Option<Expression>,
    pub(super) reported: Option<Expression>,
    pub(super) criteria: Vec<Test>,
    pub(super) need: Option<usize>,
    pub(super) need_subjects: Option<usize>,
    pub(super) max_steps_across_each: u64,
}

/// A criterion, parsed.
#[derive(Clone, Debug)]
pub struct Test {
    pub id: String,
    pub role: Role,
    pub test: Expression,
    pub fails_if: Option<Expression>,
}

impl Test {
    fn expressions(&self) -> impl Iterator<Item = &Expression> {
        std::iter::once(&self.test).chain(&self.fails_if)
    }
}

impl Rule {
    /// The error holds every fault.
    pub fn compile(plan: &Plan) -> Result<Self, Vec<PlanFault>> {
        let mut compiler = Compiler::new(plan);
        let lets = plan
            .lets
            .iter()
            .filter_map(|(name, source)| Some((name.clone(), compiler.parse(Field::Let(name.clone()), source)?)));
        let mut lets: BTreeMap<String, Expression> = lets.collect();
        let each = compiler.optional(Field::Each, &plan.each);
        let label = compiler.optional(Field::Label, &plan.label);
        let reported = compiler.optional(Field::Reported, &plan.reported);
        let criteria = plan.criteria.iter().enumerate().filter_map(|(at, criterion)| {
            let fails_if = compiler.optional(Field::FailsIf(at), &criterion.fails_if);
            let test = compiler.parse(Field::Test(at), &criterion.test)?;
            Some(Test { id: criterion.id.clone(), role: criterion.role, test, fails_if })
        });
        let criteria: Vec<Test> = criteria.collect();
        let order = compiler.order(&lets);
        let mut varying = BTreeSet::from_iter(plan.each.as_ref().map(|_| IT.to_owned()));
        for name in &order {
            if !lets[name].names().is_disjoint(&varying) {
                varying.insert(name.clone());
            }
        }
        compiler.check_each(each.as_ref(), &varying);
        if !compiler.faults.is_empty() {
            compiler.faults.sort_by(|a, b| (&a.field, a.range.start).cmp(&(&b.field, b.range.start)));
            return Err(compiler.faults);
        }
        let lets = order.into_iter().filter_map(|name| lets.remove_entry(&name)).collect();
        let (inputs, need, need_subjects) = (plan.inputs.keys().cloned().collect(), plan.need, plan.need_subjects);
        let fixed = plan.inputs.iter().filter(|(_, cited)| cited.rev.is_some()).map(|(name, _)| name.clone()).collect();
        let max_steps_across_each = MAX_STEPS_ACROSS_EACH;
        let mut rule = Self {
            inputs,
            fixed,
            lets,
            varying,
            each,
            label,
            reported,
            criteria,
            need,
            need_subjects,
            max_steps_across_each,
        };
        let others = [&rule.each, &rule.label, &rule.reported].into_iter().flatten();
        let used = rule.reach(rule.criteria.iter().flat_map(Test::expressions).chain(others));
        rule.lets.retain(|(name, _)| used.contains(name));
        Ok(rule)
    }

    /// For results that were recorded under a rule of format 1, which had no such limit and keeps its verdicts.
    pub fn without_limit_across_each(self) -> Self {
        Self { max_steps_across_each: u64::MAX, ..self }
    }

    /// For each claim criterion, the inputs that it reads.
    pub fn claim_inputs(&self) -> Vec<BTreeSet<String>> {
        let claims = self.criteria.iter().filter(|criterion| criterion.role == Role::Claim);
        let inputs = claims.map(|criterion| {
            let mut names = self.reach(criterion.expressions());
            if names.contains(IT) {
                names.extend(self.reach(&self.each));
            }
            &names & &self.inputs
        });
        inputs.collect()
    }

    /// The names in `[let]` that the rule uses, and that have one value for all subjects.
    pub fn shared_lets(&self) -> impl Iterator<Item = &(String, Expression)> {
        self.lets.iter().filter(|(name, _)| !self.varies(name))
    }

    /// Whether a name in `[let]` has a value for each subject.
    pub fn varies(&self, name: &str) -> bool {
        self.varying.contains(name)
    }

    /// The names that a `let` rests on, with its own. `None` if it is not one of `shared_lets`.
    pub fn names_behind(&self, name: &str) -> Option<BTreeSet<String>> {
        let (name, expression) = self.shared_lets().find(|(own, _)| own == name)?;
        Some(self.reach([expression]).into_iter().chain([name.clone()]).collect())
    }

    /// The names that some expressions use, themselves or through `let`.
    fn reach<'a>(&self, expressions: impl IntoIterator<Item = &'a Expression>) -> BTreeSet<String> {
        let mut names: BTreeSet<String> = expressions.into_iter().flat_map(Expression::names).collect();
        for (name, expression) in self.lets.iter().rev() {
            if names.contains(name) {
                names.extend(expression.names());
            }
        }
        names
    }
}

struct Compiler<'a> {
    plan: &'a Plan,
    known: Vec<&'a str>,
    faults: Vec<PlanFault>,
}

impl<'a> Compiler<'a> {
    fn new(plan: &'a Plan) -> Self {
        let names = plan.inputs.keys().chain(plan.lets.keys()).map(String::as_str);
        let known = names.chain(plan.each.as_ref().map(|_| IT)).collect();
        let mut compiler = Self { plan, known, faults: Vec::new() };
        for name in plan.lets.keys().filter(|name| plan.inputs.contains_key(*name)) {
            compiler.refuse(
                Field::Let(name.clone()),
                format!("`{name}` names both an input and a `let`"),
                "rename one of them",
            );
        }
        let own_it =
            plan.lets.get(IT).map(|_| Field::Let(IT.into())).or(plan.inputs.get(IT).map(|_| Field::Input(IT.into())));
        if let Some(field) = own_it.filter(|_| plan.each.is_some()) {
            compiler.refuse(field, "`it` is the name of each item of `each`".to_owned(), "choose another name");
        }
        compiler
    }

    fn refuse(&mut self, field: Field, message: String, hint: &str) {
        self.faults.push(PlanFault { field, range: 0..0, fault: Fault::new(Code::Config, message, hint) });
    }

    fn optional(&mut self, field: Field, source: &Option<String>) -> Option<Expression> {
        self.parse(field, source.as_deref()?)
    }

    fn parse(&mut self, field: Field, source: &str) -> Option<Expression> {
        let parsed = Expression::parse(source);
        let faults = parsed.as_ref().map_or_else(|fault| vec![fault.clone()], |parsed| parsed.check_names(&self.known));
        for ExprFault { range, mut fault } in faults {
            if parsed.is_ok() && self.plan.each.is_none() && &source[range.clone()] == IT {
                fault.hint =
                    "`it` is each item of `each`: add a line such as `each = \"m\"` above `[inputs]`".to_owned();
            }
            self.faults.push(PlanFault { field: field.clone(), range, fault });
        }
        parsed.ok()
    }

    fn check_each(&mut self, each: Option<&Expression>, varying: &BTreeSet<String>) {
        if let Some(name) = each.and_then(|each| each.names().intersection(varying).next().cloned()) {
            let hint = "`each` gives the list that `it` goes through, so it cannot use `it`";
            self.refuse(Field::Each, format!("`each` depends on itself through `{name}`"), hint);
        }
    }

    /// The names of `let`, each after those that it uses. It keeps its own stack, as a chain may be of any length.
    fn order(&mut self, lets: &BTreeMap<String, Expression>) -> Vec<String> {
        let (mut order, mut finished) = (Vec::new(), BTreeMap::<&str, bool>::new());
        let mut path: Vec<(&str, BTreeSet<String>)> = vec![("", lets.keys().cloned().collect())];
        while let Some((name, uses)) = path.last_mut() {
            let Some(used) = uses.pop_first() else {
                finished.insert(name, true);
                order.push((*name).to_owned());
                path.pop();
                continue;
            };
            match (lets.get_key_value(&used), finished.get(used.as_str())) {
                (Some((used, expression)), None) => {
                    finished.insert(used, false);
                    path.push((used, expression.names()));
                }
                (Some(_), Some(false)) => self.cycle(&used, path.iter().map(|(name, _)| *name)),
                _ => {}
            }
        }
        order.pop();
        order
    }

    fn cycle<'p>(&mut self, start: &str, path: impl DoubleEndedIterator<Item = &'p str>) {
        let mut through: Vec<&str> = path.rev().take_while(|name| *name != start).take(9).collect();
        through.get_mut(8).into_iter().for_each(|name| *name = "…");
        let steps: String = through.iter().rev().map(|name| format!("{name} → ")).collect();
        let message = format!("`{start}` depends on itself in a cycle: {start} → {steps}{start}");
        self.refuse(Field::Let(start.to_owned()), message, "define one of these names without the others");
    }
}

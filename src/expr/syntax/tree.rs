//! The tree of an expression. Chains are flat, so that only nesting, which has a limit, makes it deep.

use std::ops::Range;

use crate::data::Value;
use crate::expr::functions::Function;

#[derive(Clone, Debug)]
pub struct Node {
    /// Its bytes in the source, with any parentheses around it.
    pub range: Range<usize>,
    pub form: Box<Form>,
    /// Where its value is remembered, for a call or a comprehension that no enclosing loop affects.
    pub memo: Option<usize>,
}

#[derive(Clone, Debug)]
pub enum Form {
    Literal(Value),
    /// A name as parsed; resolving turns it into one of the next two.
    Name(String),
    /// An index into the expression's names.
    Outer(usize),
    /// An index into the expression's loop variables.
    Variable(usize),
    List(Vec<Node>),
    Comprehension(Comprehension),
    Call(Call),
    Path(Node, Vec<Step>),
    Sign {
        negative: bool,
        operand: Node,
    },
    Power(Node, Node),
    Arithmetic(Node, Vec<(Operator, Node)>),
    Comparison(Node, Vec<(Relation, Node)>),
    Not(Node),
    Logic(Connective, Vec<Node>),
    Choice {
        then: Node,
        condition: Node,
        otherwise: Node,
    },
}

#[derive(Clone, Debug)]
pub struct Step {
    /// Where the path ends once this step is taken.
    pub end: usize,
    pub selector: Selector,
}

#[derive(Clone, Debug)]
pub enum Selector {
    Key(String),
    Index(Node),
    /// Start, stop and stride.
    Slice(Box<[Option<Node>; 3]>),
}

#[derive(Clone, Debug)]
pub struct Comprehension {
    pub item: Node,
    pub loops: Vec<Loop>,
}

#[derive(Clone, Debug)]
pub struct Loop {
    pub target: Target,
    pub over: Node,
    pub filters: Vec<Node>,
}

#[derive(Clone, Debug)]
pub enum Target {
    Name { text: String, variable: usize },
    Unpack(Vec<Target>),
}

#[derive(Clone, Debug)]
pub struct Call {
    pub name: String,
    pub name_range: Range<usize>,
    pub arguments: Vec<Argument>,
    /// Set by resolving, unless the call is faulty.
    pub function: Option<&'static Function>,
}

#[derive(Clone, Debug)]
pub struct Argument {
    pub keyword: Option<(String, Range<usize>)>,
    pub value: Node,
    /// The position of the parameter that it fills; set by resolving.
    pub parameter: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Plus,
    Minus,
    Times,
    Over,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Connective {
    And,
    Or,
}

impl Connective {
    pub fn word(self) -> &'static str {
        if self == Self::And { "and" } else { "or" }
    }

    /// The truth of one operand that settles the whole.
    pub fn decisive(self) -> bool {
        self == Self::Or
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Relation {
    Less,
    AtMost,
    Greater,
    AtLeast,
    Equal,
    Unequal,
    In,
    NotIn,
    Is,
    IsNot,
}

impl Relation {
    pub fn symbol(self) -> &'static str {
        ["<", "<=", ">", ">=", "==", "!=", "in", "not in", "is", "is not"][self as usize]
    }

    /// The relation that holds exactly when this one does not.
    pub fn opposite(self) -> Self {
        use Relation::*;
        [AtLeast, Greater, AtMost, Less, Unequal, Equal, NotIn, In, IsNot, Is][self as usize]
    }
}

impl Target {
    /// The lowest of the variables that it sets. Those of the loops around it are lower still.
    pub fn first_variable(&self) -> usize {
        match self {
            Self::Name { variable, .. } => *variable,
            Self::Unpack(targets) => targets.first().map_or(usize::MAX, Self::first_variable),
        }
    }
}

impl Node {
    pub fn new(range: Range<usize>, form: Form) -> Self {
        Self { range, form: Box::new(form), memo: None }
    }
}

/// Defines a method that lists the nodes directly inside a form, by shared or by mutable reference.
macro_rules! children {
    ($name:ident, $iter:ident $(, $mutable:tt)?) => {
        pub fn $name(&$($mutable)? self) -> Vec<&$($mutable)? Node> {
            use std::iter::once;
            match self {
                Self::Literal(_) | Self::Name(_) | Self::Outer(_) | Self::Variable(_) => Vec::new(),
                Self::List(nodes) | Self::Logic(_, nodes) => nodes.$iter().collect(),
                Self::Comprehension(Comprehension { item, loops }) => {
                    let inner = loops.$iter().flat_map(|Loop { over, filters, .. }| once(over).chain(filters));
                    once(item).chain(inner).collect()
                }
                Self::Call(call) => call.arguments.$iter().map(|Argument { value, .. }| value).collect(),
                Self::Path(base, steps) => {
                    let inner = steps.$iter().flat_map(|Step { selector, .. }| match selector {
                        Selector::Key(_) => Vec::new(),
                        Selector::Index(index) => vec![index],
                        Selector::Slice(bounds) => bounds.$iter().flatten().collect(),
                    });
                    once(base).chain(inner).collect()
                }
                Self::Sign { operand, .. } | Self::Not(operand) => vec![operand],
                Self::Power(base, exponent) => vec![base, exponent],
                Self::Arithmetic(first, rest) => once(first).chain(rest.$iter().map(|(_, node)| node)).collect(),
                Self::Comparison(first, rest) => once(first).chain(rest.$iter().map(|(_, node)| node)).collect(),
                Self::Choice { then, condition, otherwise } => vec![then, condition, otherwise],
            }
        }
    };
}

impl Form {
    children!(children, iter);
    children!(children_mut, iter_mut, mut);
}

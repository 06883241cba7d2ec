//! Parses operators by Python's precedence.

use std::ops::Range;

use super::lexer::{self, Token};
use super::{Connective, Form, Node, Operator, Relation};
use crate::data::MAX_NESTING;
use crate::expr::ExprFault;

/// The fault is boxed to keep the frames of a deep descent small.
pub type Parsed<T = Node> = Result<T, Box<ExprFault>>;

pub fn parse(source: &str) -> Result<Node, ExprFault> {
    let mut parser = Parser { source, tokens: lexer::tokens(source)?, next: 0, depth: 0 };
    let root = parser.expression().map_err(|fault| *fault)?;
    match parser.peek() {
        Token::End => Ok(root),
        _ => Err(*parser.unexpected("an operator or the end")),
    }
}

pub struct Parser<'a> {
    pub source: &'a str,
    tokens: Vec<(Token, Range<usize>)>,
    next: usize,
    pub depth: usize,
}

impl Parser<'_> {
    pub fn peek(&self) -> &Token {
        &self.tokens[self.next].0
    }

    /// The bytes of the next token.
    pub fn range(&self) -> Range<usize> {
        self.tokens[self.next].1.clone()
    }

    /// Where the last token that was taken ends.
    pub fn end(&self) -> usize {
        self.tokens[self.next.saturating_sub(1)].1.end
    }

    /// Whether the token `ahead` places after the next is `symbol`.
    pub fn sees(&self, ahead: usize, symbol: &str) -> bool {
        matches!(self.tokens.get(self.next + ahead), Some((Token::Symbol(found), _)) if *found == symbol)
    }

    /// Takes the next token, which is not the end, and gives its text.
    pub fn take(&mut self) -> String {
        self.next += 1;
        self.source[self.tokens[self.next - 1].1.clone()].to_owned()
    }

    pub fn eat(&mut self, symbol: &str) -> bool {
        let found = self.sees(0, symbol);
        self.next += usize::from(found);
        found
    }

    pub fn expect(&mut self, symbol: &str) -> Parsed<()> {
        if self.eat(symbol) { Ok(()) } else { Err(self.unexpected(&format!("`{symbol}`"))) }
    }

    pub fn fault(&self, range: Range<usize>, message: &str, hint: &str) -> Box<ExprFault> {
        Box::new(ExprFault::new(range, message, hint))
    }

    pub fn unexpected(&self, wanted: &str) -> Box<ExprFault> {
        let found = &self.source[self.range()];
        let hint = match self.peek() {
            Token::End => {
                let last = self.tokens[self.next.saturating_sub(1)].1.clone();
                let message = format!("the expression ends where {wanted} is expected");
                return self.fault(last, &message, "complete it, as in `m.auroc >= 0.8`");
            }
            Token::Literal(_) if found.starts_with('.') => return Box::new(lexer::key_fault(self.range())),
            Token::Symbol("=") => "write `==` to compare",
            Token::Symbol("for") => "a comprehension stands alone in brackets, as in `all(x > 0 for x in xs)`",
            Token::Symbol(",") => "write decimals with a point, and a list in square brackets",
            Token::Symbol("(") => "only functions can be called, as in `mean(m.xs)`; write `*` to multiply",
            Token::Symbol(":") => "a format such as `:.3f` can only end a live value",
            _ => "look for a missing operator, comma or bracket before it",
        };
        self.fault(self.range(), &format!("{wanted} is expected, not `{found}`"), hint)
    }

    /// Goes one level deeper, after the token that opens the level.
    pub fn descend(&mut self) -> Parsed<()> {
        self.depth += 1;
        if self.depth > MAX_NESTING {
            let opener = self.tokens[self.next - 1].1.clone();
            return Err(self.fault(
                opener,
                "the expression is nested past the limit of 128",
                "name its parts in `[let]`",
            ));
        }
        Ok(())
    }

    pub fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        self.descend()?;
        let parsed = parse(self);
        self.depth -= 1;
        parsed
    }

    pub fn node(&self, start: usize, form: Form) -> Node {
        Node::new(start..self.end(), form)
    }

    pub fn expression(&mut self) -> Parsed {
        let then = self.disjunction()?;
        if self.eat("if") { self.nested(|parser| parser.choice(then)) } else { Ok(then) }
    }

    fn choice(&mut self, then: Node) -> Parsed {
        let condition = self.disjunction()?;
        self.expect("else")?;
        let otherwise = self.expression()?;
        Ok(self.node(then.range.start, Form::Choice { then, condition, otherwise }))
    }

    pub fn disjunction(&mut self) -> Parsed {
        self.operation(Level::Or)
    }

    /// An operand, and every operator after it that binds at least as tightly as `loosest`.
    fn operation(&mut self, loosest: Level) -> Parsed {
        let start = self.range().start;
        let mut left = if loosest <= Level::Not && self.eat("not") { self.negation(start) } else { self.signed() }?;
        while let Some(level) = self.level().filter(|level| *level >= loosest) {
            left = match level {
                Level::Or => self.logic(left, Connective::Or, Level::And),
                Level::And => self.logic(left, Connective::And, Level::Not),
                Level::Comparison => self.comparison(left),
                _ => self.arithmetic(left, level),
            }?;
        }
        Ok(left)
    }

    /// The level of the operator that comes next, if one does.
    fn level(&self) -> Option<Level> {
        match self.peek() {
            Token::Symbol("or") => Some(Level::Or),
            Token::Symbol("and") => Some(Level::And),
            Token::Symbol("+" | "-") => Some(Level::Sum),
            Token::Symbol("*" | "/") => Some(Level::Product),
            _ => self.relation().map(|_| Level::Comparison),
        }
    }

    fn relation(&self) -> Option<Relation> {
        use Relation::*;
        let spelled =
            |relation: &Relation| relation.symbol().split(' ').enumerate().all(|(at, word)| self.sees(at, word));
        [Less, AtMost, Greater, AtLeast, Equal, Unequal, In, NotIn, IsNot, Is].into_iter().find(spelled)
    }

    fn negation(&mut self, start: usize) -> Parsed {
        let operand = self.nested(|parser| parser.operation(Level::Not))?;
        Ok(self.node(start, Form::Not(operand)))
    }

    fn logic(&mut self, first: Node, connective: Connective, tighter: Level) -> Parsed {
        let mut operands = vec![first];
        while self.eat(connective.word()) {
            operands.push(self.operation(tighter)?);
        }
        Ok(self.node(operands[0].range.start, Form::Logic(connective, operands)))
    }

    fn comparison(&mut self, first: Node) -> Parsed {
        let mut links = Vec::new();
        while let Some(relation) = self.relation() {
            self.next += relation.symbol().split(' ').count();
            let right = self.operation(Level::Sum)?;
            let is_none = matches!(&*right.form, Form::Literal(value) if value.is_null());
            if matches!(relation, Relation::Is | Relation::IsNot) && !is_none {
                return Err(self.fault(right.range, "only `None` can follow `is`", "compare with `==` or `!=`"));
            }
            links.push((relation, right));
        }
        Ok(self.node(first.range.start, Form::Comparison(first, links)))
    }

    fn arithmetic(&mut self, first: Node, level: Level) -> Parsed {
        let mut rest = Vec::new();
        while self.level() == Some(level) {
            let operator = match self.take().as_str() {
                "+" => Operator::Plus,
                "-" => Operator::Minus,
                "*" => Operator::Times,
                _ => Operator::Over,
            };
            rest.push((operator, if level == Level::Sum { self.operation(Level::Product) } else { self.signed() }?));
        }
        Ok(self.node(first.range.start, Form::Arithmetic(first, rest)))
    }

    fn signed(&mut self) -> Parsed {
        if self.sees(0, "-") || self.sees(0, "+") {
            return self.sign();
        }
        let base = self.primary()?;
        if self.eat("**") { self.power(base) } else { Ok(base) }
    }

    fn sign(&mut self) -> Parsed {
        let (start, negative) = (self.range().start, self.take() == "-");
        let operand = self.nested(Self::signed)?;
        Ok(self.node(start, Form::Sign { negative, operand }))
    }

    fn power(&mut self, base: Node) -> Parsed {
        let exponent = self.nested(Self::signed)?;
        Ok(self.node(base.range.start, Form::Power(base, exponent)))
    }
}

/// How tightly an operator binds, loosest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Level {
    Or,
    And,
    Not,
    Comparison,
    Sum,
    Product,
}

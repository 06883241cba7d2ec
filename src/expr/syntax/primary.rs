//! Parses what operators work on: literals, names, lists, comprehensions, calls and paths.

use super::lexer::{Token, key_fault};
use super::parser::{Parsed, Parser};
use super::{Argument, Call, Comprehension, Form, Loop, Node, Selector, Step, Target};

impl Parser<'_> {
    pub fn primary(&mut self) -> Parsed {
        let start = self.range().start;
        let base = match self.peek() {
            Token::Name if self.sees(1, "(") => self.call(),
            Token::Symbol("(" | "[") => self.bracketed(start),
            _ => self.leaf(start),
        }?;
        if self.sees(0, ".") || self.sees(0, "[") { self.path(base) } else { Ok(base) }
    }

    fn leaf(&mut self, start: usize) -> Parsed {
        let form = match self.peek().clone() {
            Token::Name => Form::Name(self.take()),
            Token::Literal(value) => {
                self.take();
                Form::Literal(value)
            }
            _ => return Err(self.unexpected("a value")),
        };
        Ok(self.node(start, form))
    }

    /// A group, a list or a comprehension. A tuple is a list.
    fn bracketed(&mut self, start: usize) -> Parsed {
        let close = if self.take() == "(" { ")" } else { "]" };
        self.descend()?;
        let mut items = Vec::new();
        let mut alone = None;
        while !self.sees(0, close) {
            let item = self.expression()?;
            if items.is_empty() && self.sees(0, "for") {
                alone = Some(self.comprehension(item)?);
                break;
            } else if items.is_empty() && close == ")" && !self.sees(0, ",") {
                alone = Some(item);
                break;
            }
            items.push(item);
            if !self.eat(",") {
                break;
            }
        }
        self.close(close)?;
        Ok(match alone {
            Some(node) => Node { range: start..self.end(), ..node },
            None => self.node(start, Form::List(items)),
        })
    }

    fn close(&mut self, bracket: &str) -> Parsed<()> {
        self.depth -= 1;
        self.expect(bracket)
    }

    /// Each `for` after the first lies one level deeper.
    fn comprehension(&mut self, item: Node) -> Parsed {
        let (mut loops, outer_depth) = (Vec::new(), self.depth);
        while self.eat("for") {
            if !loops.is_empty() {
                self.descend()?;
            }
            let target = self.targets("in")?;
            let over = self.disjunction()?;
            let mut filters = Vec::new();
            while self.eat("if") {
                filters.push(self.disjunction()?);
            }
            loops.push(Loop { target, over, filters });
        }
        self.depth = outer_depth;
        Ok(self.node(item.range.start, Form::Comprehension(Comprehension { item, loops })))
    }

    /// Reads up to and with `close`.
    fn targets(&mut self, close: &str) -> Parsed<Target> {
        let mut targets = vec![self.target()?];
        let unpacks = self.sees(0, ",") || close == "]";
        while self.eat(",") && !self.sees(0, close) {
            targets.push(self.target()?);
        }
        self.expect(close)?;
        Ok(if unpacks { Target::Unpack(targets) } else { targets.remove(0) })
    }

    fn target(&mut self) -> Parsed<Target> {
        if self.eat("(") {
            self.nested(|parser| parser.targets(")"))
        } else if self.eat("[") {
            self.nested(|parser| parser.targets("]"))
        } else if matches!(self.peek(), Token::Name) {
            Ok(Target::Name { text: self.take(), variable: 0 })
        } else {
            Err(self.unexpected("a name for each item"))
        }
    }

    fn call(&mut self) -> Parsed {
        let (name_range, name) = (self.range(), self.take());
        self.take();
        self.descend()?;
        let mut arguments = Vec::new();
        while !self.sees(0, ")") {
            arguments.push(self.argument()?);
            if !self.eat(",") {
                break;
            }
        }
        self.close(")")?;
        Ok(self.node(name_range.start, Form::Call(Call { name, name_range, arguments, function: None })))
    }

    fn argument(&mut self) -> Parsed<Argument> {
        let keyword = (matches!(self.peek(), Token::Name) && self.sees(1, "=")).then(|| {
            let (range, name) = (self.range(), self.take());
            self.take();
            (name, range)
        });
        let value = self.expression()?;
        let value = if self.sees(0, "for") { self.comprehension(value)? } else { value };
        Ok(Argument { keyword, value, parameter: 0 })
    }

    fn path(&mut self, base: Node) -> Parsed {
        let mut steps = Vec::new();
        loop {
            let selector = if self.eat(".") {
                self.key()?
            } else if self.eat("[") {
                self.nested(Self::subscript)?
            } else {
                return Ok(self.node(base.range.start, Form::Path(base, steps)));
            };
            steps.push(Step { end: self.end(), selector });
        }
    }

    /// Any word is a key after a dot, even a keyword.
    fn key(&mut self) -> Parsed<Selector> {
        if self.source[self.range()].starts_with(|c: char| c.is_alphabetic() || c == '_') {
            Ok(Selector::Key(self.take()))
        } else {
            Err(Box::new(key_fault(self.end() - 1..self.end())))
        }
    }

    fn subscript(&mut self) -> Parsed<Selector> {
        let mut bounds = Box::new([None, None, None]);
        let mut colons = 0;
        loop {
            if !self.sees(0, ":") && (colons == 0 || !self.sees(0, "]")) {
                bounds[colons] = Some(self.expression()?);
            }
            if colons == 2 || !self.eat(":") {
                break;
            }
            colons += 1;
        }
        self.expect("]")?;
        Ok(bounds[0].take_if(|_| colons == 0).map_or(Selector::Slice(bounds), Selector::Index))
    }
}

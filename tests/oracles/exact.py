#!/usr/bin/env python3
"""Writes exact.tsv and formats.tsv: random expressions, with what Python's own parser, fractions and decimal give."""

import ast
import random
import re
import statistics
from collections.abc import Iterator
from decimal import Decimal, localcontext
from fractions import Fraction
from pathlib import Path

rng = random.Random(1)
RELATIONS = ["<", "<=", ">", ">=", "==", "!="]
# Where a number changes its form inside encyclo: the ends of 64 and 128 bits, and 19 digits.
EDGES = [2**63 - 1, 2**63, 2**63 + 1, 2**64, 10**18, 10**19 - 1, 10**19, 10**19 + 1, 2**53 + 1, 2**127]


def literal() -> str:
    digits = str(rng.randrange(10 ** rng.choice([1, 2, 3, 4, 16, 17, 19, 20, 30])))
    return rng.choice(
        [
            str(rng.randrange(6)),
            digits,
            f"0.{digits}",
            f"{rng.randrange(100)}.{digits}5",
            f"{digits}e{rng.randint(-45, 45)}",
            f"{rng.choice(EDGES)}e{rng.choice([0, 0, -1, -19, -20, 19])}",
        ]
    )


def number(depth: int) -> str:
    if depth == 0:
        return literal()
    a, b, xs = number(depth - 1), number(rng.randrange(depth)), numbers(depth - 1)
    return rng.choice(
        [
            f"{a} {rng.choice('+-')} {b}",
            f"{a} {rng.choice('*/')} {b}",
            f"({a}) {rng.choice('+-*/')} ({b})",
            f"-{a}",
            f"{literal()} ** {rng.randint(-3, 3)}",
            f"(-{a}) ** {rng.randint(-2, 3)}",
            f"abs({a} - {b})",
            f"round({a}, {rng.randint(-2, 20)})",
            f"{rng.choice(['min', 'max'])}({a}, {b})",
            f"{rng.choice(['min', 'max', 'sum', 'mean', 'median'])}({xs})",
            f"{xs}[{rng.randint(-3, 2)}]",
            f"({a} if {condition(depth - 1)} else {b})",
        ]
    )


def numbers(depth: int) -> str:
    if depth == 0:
        return "[" + ", ".join(rng.choice(["", "-"]) + literal() for _ in range(rng.randint(2, 5))) + "]"
    xs, ys = numbers(depth - 1), numbers(0)
    start, stop = (rng.choice(["", *map(str, range(-6, 7))]) for _ in range(2))
    return rng.choice(
        [
            f"sorted({xs})",
            f"({xs} + {ys})",
            f"{xs}[{start}:{stop}:{rng.choice(['', -2, -1, 2])}]",
            f"[x / 3 for x in {xs} if x {rng.choice(RELATIONS)} {literal()}]",
            f"[x - y for x, y in zip({xs}, {ys})]",
            f"[x * y for x in {ys}[:2] for y in {xs} if x < y]",
        ]
    )


def condition(depth: int) -> str:
    a, b = number(depth), number(0)
    relation, other = rng.choices(RELATIONS, k=2)
    plain = [
        f"{a} {relation} {b}",
        f"{a} {relation} {b} {other} {literal()}",
        f"({a}) + {b} - {b} {relation} {a}",
        f"({a}) / 7 * 7 {relation} ({a}) + 1e-60",
    ]
    if depth == 0:
        return rng.choice(plain)
    p, q, r = (condition(0) for _ in range(3))
    return rng.choice([*plain, f"not {p} and {q} or {r}", f"{p} or {q} and not {r}"])


class Exact(ast.NodeTransformer):
    """Turns each numeric literal into the fraction that its text spells, but for indexes and digit counts."""

    def __init__(self, source: str) -> None:
        self.source = source

    def visit_Constant(self, node: ast.Constant) -> ast.AST:
        return ast.parse(f"Fraction('{ast.get_source_segment(self.source, node)}')", mode="eval").body

    def visit_Subscript(self, node: ast.Subscript) -> ast.AST:
        node.value = self.visit(node.value)
        return node


def spelled(value: object) -> str:
    return "[" + ", ".join(map(spelled, value)) + "]" if isinstance(value, list) else str(value)


def expressions(count: int) -> Iterator[str]:
    names = {
        "Fraction": Fraction,
        "mean": statistics.mean,
        "median": statistics.median,
        "round": lambda x, digits: round(x, int(digits)),
        "sum": lambda xs: sum(xs, Fraction(0)),
    }
    while count:
        source = rng.choice([number, number, numbers, condition])(rng.randint(1, 2))
        tree = Exact(source).visit(ast.parse(source, mode="eval"))
        try:
            value = spelled(eval(compile(tree, "case", "eval"), names))
        except (ZeroDivisionError, IndexError, ValueError):
            continue  # Python stops at the first error, where three-valued logic may still decide.
        if len(source) + len(value) <= 240:
            count -= 1
            yield f"{source}\t{value}\n"


def formats(count: int) -> Iterator[str]:
    for _ in range(count):
        text = rng.choice(["", "-"]) + literal()
        spec = rng.choice(["", "+"]) + rng.choice(["", ","]) + f".{rng.randint(0, 6)}" + rng.choice("f%e")
        if Decimal(text):
            with localcontext(prec=200):
                # A Decimal writes one digit of an exponent where a float writes two.
                shown = re.sub(r"e([+-])(\d)$", r"e\g<1>0\2", format(Decimal(text), spec))
            yield f"{text} :{spec}\t{shown}\n"


Path(__file__).with_name("exact.tsv").write_text("".join(expressions(1200)))
Path(__file__).with_name("formats.tsv").write_text("".join(formats(300)))

"""Pieces of a program, each as DEFG text together with its sequential meaning."""

import math
import random
from dataclasses import dataclass
from typing import Callable, Optional

from reference import Data

# Every statement can run within this DEFG_DEVICE_MEMORY, but most programs' data cannot.
TIGHT_MEMORY = 2048


class State(dict[str, Data]):
    """Each variable exists once. A scalar is a list of one."""

    def __init__(self) -> None:
        super().__init__()
        self.output: list[str] = []


@dataclass
class Expression:
    text: str
    value: Callable[[State], int]


@dataclass
class Statement:
    text: str
    run: Callable[[State], None]


def in_order(statements: list[Statement]) -> Statement:
    def run(state: State) -> None:
        for statement in statements:
            statement.run(state)

    return Statement("\n".join(statement.text for statement in statements), run)


def braced(body: Statement) -> str:
    return "{\n  " + body.text.replace("\n", "\n  ") + "\n}"


def constant(number: int) -> Expression:
    return Expression(str(number), lambda state: number)


def variable(name: str) -> Expression:
    return Expression(name, lambda state: state[name][0])


def assign(name: str, source: Expression) -> Statement:
    """Sets a scalar or fills a buffer."""
    def run(state: State) -> None:
        state[name] = [source.value(state)] * len(state[name])

    return Statement(f"set {name} ( {source.text} )", run)


def branch(test: Expression, then: Statement, otherwise: Optional[Statement] = None) -> Statement:
    def run(state: State) -> None:
        if test.value(state):
            then.run(state)
        elif otherwise:
            otherwise.run(state)

    tail = f" else {braced(otherwise)}" if otherwise else ""
    return Statement(f"if {test.text} {braced(then)}{tail}", run)


class Scope:
    """One program's variables, and their sizes at the point that is being generated."""

    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.prefix = f"p{seed}_"
        self.serial = 0
        self.declarations: list[str] = []
        self.state = State()
        self.counters: list[str] = []

        self.dimensions = self.random.randint(1, 3)
        widths = ([1, 2, 3, 4, 6, 7, 8, 12] * 4 + [0], [1, 2, 3, 4])
        self.extents = [self.random.choice(some) for some in widths[:self.dimensions - 1]] + [0]
        self.extents[-1] = self.draw_rows()
        self.extent_names = [self.scalar("size", extent) for extent in self.extents]
        self.scalars = [self.scalar("s", self.random.randint(0, 999)) for _ in range(3)]
        self.total = self.scalar("total", 0, "long")
        self.norm = self.scalar("norm", 0, "double")
        self.count = self.scalar("count", 0)

        # Grids have the range's sizes. Each row owns the items from its start to the next row's.
        self.halos: dict[str, Optional[int]] = {}
        self.grids = [self.buffer("grid", ", ".join(self.extent_names), self.cells,
                                  self.random.choice([None, 0, 1, 1, 2]))
                      for _ in range(self.random.randint(2, 4))]
        self.starts = self.buffer("starts", f"{self.extent_names[-1]} + 1", self.rows + 1)
        self.items = self.buffer("items", f"3 * {self.extent_names[-1]}", 3 * self.rows)
        size = self.random.choice([1, 3, 16, 37])
        self.tables = [self.buffer("table", str(size), size) for _ in range(2)]
        size = self.random.choice([2, 40, 101, 101, 200])
        self.list = self.buffer("list", str(size), size)

    @property
    def rows(self) -> int:
        return self.extents[-1]

    @property
    def row(self) -> int:
        return math.prod(self.extents[:-1])

    @property
    def cells(self) -> int:
        return self.rows * self.row

    def draw_rows(self) -> int:
        rows = [0, 1, 2, 3, 4, 5, 7, 8, 12, 13, 16, 24, 31, 48, 61, 96, 150, 263, 397, 600]
        fitting = [count for count in rows if count * self.row <= 600]
        return self.random.choice(fitting + fitting[-6:])

    def length(self, name: str) -> int:
        if name in self.grids:
            return self.cells
        lengths = {self.starts: self.rows + 1, self.items: 3 * self.rows}
        return lengths.get(name, len(self.state[name]))

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def name(self, stem: str) -> str:
        self.serial += 1
        return f"{self.prefix}{stem}{self.serial}"

    def scalar(self, stem: str, value: int, type_name: str = "uint") -> str:
        name = self.name(stem)
        self.declarations.append(f"{type_name} {name} ( {value} )")
        self.state[name] = [value]
        return name

    def buffer(self, stem: str, sizes: str, length: int, halo: Optional[int] = None) -> str:
        name = self.name(stem)
        mark = "" if halo is None else f" halo ( {halo} )" if halo else " split"
        self.declarations.append(f"uint buffer {name} ( {sizes} ){mark}")
        self.halos[name] = halo
        self.state[name] = [0] * length
        return name

    def any_buffer(self) -> str:
        return self.random.choice(self.grids * 3 + self.tables + [self.items])

    def term(self) -> Expression:
        name = self.any_buffer()
        if self.length(name) > 0 and self.chance(0.3):
            index = self.random.randrange(self.length(name))
            return Expression(f"{name}[{index}]", lambda state: state[name][index])
        return variable(self.random.choice(self.scalars + self.counters))

    def expression(self, modulus: int = 1000003) -> Expression:
        term, salt = self.term(), self.random.randint(1, 99999)
        return Expression(f"({term.text} + {salt}) % {modulus}",
                          lambda state: (term.value(state) + salt) % modulus)


@dataclass
class Argument:
    """Of a kernel. The marks apply only under `multi_exec`."""

    name: str
    direction: str = ""
    mark: str = ""
    # The bytes that a slice of so many rows touches, if it is not all of them.
    footprint: Optional[Callable[[int], int]] = None

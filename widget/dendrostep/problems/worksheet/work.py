"""A student's work on one problem. Each entry is judged at once, and only right ones move it on."""

from abc import ABC, abstractmethod
from collections import Counter
from typing import Any, Literal, NamedTuple

from dendrostep.errors import InputError
from dendrostep.grading import as_you_go, read_number
from dendrostep.grading.diagnosis import Diagnosis
from dendrostep.problems.worksheet import hints
from dendrostep.tree import Choice, State, Tree, explanation

Entry = list[Any]
"""`["pair", row, row]`, `["cell", row, text]`, `["move", row or None]` or `["hint"]`.

A row is an item's place in the data, and stands for its cluster. Entries are what is stored.
"""


class Reply(NamedTuple):
    text: str = ""
    mood: Literal["plain", "right", "wrong"] = "plain"


class Slip(NamedTuple):
    step: int
    mistake: str
    message: str


class Work(ABC):
    """What merging and splitting by hand have in common. `tree` follows the student's ties."""

    def __init__(self, tree: Tree) -> None:
        self.step = tree.state(0)
        """The step being worked on."""
        self.entries: list[Entry] = []
        self.reply = Reply()
        self.slips: list[Slip] = []
        self.selected: tuple[int, ...] = ()
        """One half of a pair, or a pair that was wrong."""
        self.solved: list[tuple[Any, ...]] = []
        self.missed: set[tuple[Any, ...]] = set()
        self.hints_taken = Counter[tuple[Any, ...]]()

    @property
    def tree(self) -> Tree:
        return self.step.tree

    @property
    def is_finished(self) -> bool:
        return self.step.next_node is None

    @property
    @abstractmethod
    def task(self) -> tuple[Any, ...]:
        """What is asked now: the step, and its cell or move, or None until its pair is chosen."""

    @property
    @abstractmethod
    def prompt(self) -> str: ...

    @property
    def links_known(self) -> int:
        """How many of the tree's heights the student has found."""
        return self.step.number + (self.task[1] is not None)

    @abstractmethod
    def all_hints(self) -> list[str]:
        """For the present task, from a nudge to the arithmetic."""

    @abstractmethod
    def point_at(self, nodes: tuple[int, ...]) -> None:
        """A click, or Enter, on a name, a point or a cell."""

    @abstractmethod
    def _judge(self, kind: str, *values: Any) -> None: ...

    @property
    def hint(self) -> str:
        """The latest hint that was asked for on the present task."""
        taken = 0 if self.is_finished else self.hints_taken[self.task]
        return self.all_hints()[taken - 1] if taken else ""

    def enter(self, *entry: Any) -> None:
        """Judge an entry and record it. One that is out of turn raises, and changes nothing."""
        if self.is_finished:
            raise InputError("This problem is finished. Start it again, or take another.")
        if entry == ("hint",):
            if self.hints_taken[self.task] == hints.STAGES:
                return
            self.hints_taken[self.task] += 1
        else:
            self._judge(*entry)
        self.entries.append(list(entry))

    def cluster_of(self, row: int) -> int:
        return int(self.step.nodes[self.tree.hierarchy.assignment(self.step.nodes)[row]])

    def _pair_up(self, nodes: tuple[int, ...]) -> None:
        """A cell is a pair, and so are two names in a row. A second click on one lets it go."""
        if len(nodes) == len(self.selected) == 1:
            nodes = () if nodes == self.selected else (*self.selected, *nodes)
        if len(set(nodes)) == 2:
            self.enter("pair", *self.tree.hierarchy.firsts[list(nodes)].tolist())
        else:
            self.selected, self.reply = nodes[:1], Reply()

    def _right(self, text: str) -> None:
        self.solved.append(self.task)
        self.selected, self.reply = (), Reply(f"Right. {text}", "right")

    def _wrong(self, diagnosis: Diagnosis, *selected: int) -> None:
        self.missed.add(self.task)
        self.slips.append(Slip(self.step.number + 1, *diagnosis))
        self.selected, self.reply = selected, Reply(diagnosis.message, "wrong")

    def _follow(self, choice: Choice) -> None:
        """Take the student's side of a tie."""
        if choice != self.step.pair_nodes:
            tree = Tree(self.tree.data, self.tree.rule, self.step.branch(choice))
            self.step = tree.state(self.step.number)

    @property
    def _next_step(self) -> State:
        return self.tree.state(self.step.number + 1)

    def _out_of_turn(self) -> InputError:
        return InputError(f"That is not what is asked now. {self.prompt}")


class MergeWork(Work):
    """Find the pair, then fill in the merged cluster's row."""

    def __init__(self, tree: Tree) -> None:
        super().__init__(tree)
        self.blanks: dict[int, str] = {}
        """The cells of the new row that are not yet right, with what was typed in each."""
        self.cell: int | None = None
        """The blank that hints are about: the last one tried, or else the first."""

    @property
    def task(self) -> tuple[Any, ...]:
        return self.step.number, self.cell

    @property
    def prompt(self) -> str:
        names = self.step.names
        if self.blanks:
            assert self.step.next_node is not None
            return f"Type the row of {names[self.step.next_node]}, and press Enter after each cell."
        if len(self.selected) == 1:
            return f"{names[self.selected[0]]} and which other?"
        return "Which two clusters merge next? Choose their cell, or one and then the other."

    def all_hints(self) -> list[str]:
        if self.cell is None:
            return hints.for_pair(self.step)
        return hints.for_cell(self.step, self.cell)

    def point_at(self, nodes: tuple[int, ...]) -> None:
        if not self.blanks and not self.is_finished:
            self._pair_up(tuple(self.cluster_of(self.tree.hierarchy.firsts[x]) for x in nodes))

    def _judge(self, kind: str, *values: Any) -> None:
        if kind == "pair" and not self.blanks:
            self._judge_pair(*map(self.cluster_of, values))
        elif kind == "cell" and (other := self.cluster_of(values[0])) in self.blanks:
            self._judge_cell(other, values[1].strip())
        else:
            raise self._out_of_turn()

    def _judge_pair(self, a: int, b: int) -> None:
        if a == b:
            raise InputError("Those are one cluster. Choose two.")
        if diagnosis := as_you_go.diagnose_pair(self.step, a, b):
            self._wrong(diagnosis, a, b)
            return
        a, b = sorted([a, b], key=self.tree.hierarchy.firsts.item)
        self._follow((a, b))
        self._right(explanation.what_happened(self._next_step))
        self.blanks = {node: "" for node in self.step.nodes.tolist() if node not in (a, b)}
        self._next_blank()

    def _judge_cell(self, other: int, text: str) -> None:
        self.cell, self.blanks[other], self.reply = other, text, Reply()
        if not text:
            return
        try:
            written = read_number(text)
        except InputError as error:  # a typing slip is no mistake in the method
            self.reply = Reply(str(error), "wrong")
            return
        if diagnosis := as_you_go.diagnose_cell(self._next_step, other, written):
            self._wrong(diagnosis)
            return
        self._right(f"{hints.cell_worked(self.step, other)}.")
        del self.blanks[other]
        self._next_blank()

    def _next_blank(self) -> None:
        self.cell = next(iter(self.blanks), None)
        if self.cell is None:
            self.step = self._next_step


class SplitWork(Work):
    """Find the widest cluster's diameter, then move items to the splinter group."""

    def __init__(self, tree: Tree) -> None:
        super().__init__(tree)
        self.splinter: list[int] | None = None
        """The items that have left so far. None until the cluster to split has been found."""

    @property
    def task(self) -> tuple[Any, ...]:
        return self.step.number, None if self.splinter is None else len(self.splinter)

    @property
    def prompt(self) -> str:
        if self.splinter:
            return "Which item moves to the splinter group next, if any? Choose its name."
        if self.splinter is not None:
            return "Which item founds the splinter group? Choose its name."
        if len(self.selected) == 1:
            return f"{self.step.names[self.selected[0]]} and which other?"
        if self.step.number == 0:
            return "A cluster splits at the height of its diameter. Choose the cell that gives it."
        return "Which cluster splits next? Choose the cell that gives its diameter."

    def all_hints(self) -> list[str]:
        if self.splinter is None:
            return hints.for_diameter(self.step)
        return hints.for_move(self.step, self.splinter)

    def point_at(self, nodes: tuple[int, ...]) -> None:
        if self.is_finished or any(node >= len(self.tree.data) for node in nodes):
            return
        if self.splinter is None:
            self._pair_up(nodes)
        elif nodes:
            self.enter("move", nodes[0])

    def _judge(self, kind: str, *values: Any) -> None:
        if kind == "pair" and self.splinter is None:
            self._judge_diameter(*values)
        elif kind == "move" and self.splinter is not None:
            self._judge_move(self.splinter, *values)
        else:
            raise self._out_of_turn()

    def _judge_diameter(self, a: int, b: int) -> None:
        if a == b:
            raise InputError("That is one item. Choose two.")
        if diagnosis := as_you_go.diagnose_diameter(self.step, a, b):
            self._wrong(diagnosis, a, b)
            return
        self._follow(self.tree.hierarchy.parts(self.cluster_of(a)))
        node = self.cluster_of(a)
        height = self.step.text(self.step.height_of(node))
        found = f"{self.step.names[node]} splits at {height}"
        if self.tree.hierarchy.sizes[node] == 2:
            self._right(f"{found}: a cluster of two simply falls apart.")
            self.step = self._next_step
        else:
            self._right(f"{found}.")
            self.splinter = []

    def _judge_move(self, splinter: list[int], item: int | None) -> None:
        step, node = self.step, self.step.next_node
        assert node is not None
        move = step.moves[len(splinter)]
        if item is not None and (item in splinter or self.cluster_of(item) != node):
            raise InputError(f"{step.names[item]} is not among those who remain. {self.prompt}")
        if item not in ((move.item, *move.tied) if move.leaves else (None,)):
            at_zero = Diagnosis("moved too many", "An item moves only if its urge is above zero.")
            self._wrong(as_you_go.diagnose_move(step, splinter, item) or at_zero)
            return
        if item is not None and item != move.item:
            self._follow(step.tied_move(len(splinter), item))
        self._right(explanation.about_move(self.step, self.step.moves[len(splinter)]))
        if item is not None:
            splinter.append(item)
        if item is None or len(splinter) == self.tree.hierarchy.sizes[node] - 1:
            self.splinter, self.step = None, self._next_step
            self.reply = Reply(f"{self.reply.text} {explanation.what_happened(self.step)}", "right")


def work_on(tree: Tree) -> MergeWork | SplitWork:
    return SplitWork(tree) if tree.is_divisive else MergeWork(tree)

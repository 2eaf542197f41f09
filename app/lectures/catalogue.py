"""The list of built-in lessons. Reading it loads none of their code."""

from dataclasses import dataclass

from engine.core.messages import Message, msg


@dataclass(frozen=True)
class BuiltIn:
    name: str
    tab: str
    title: Message

    @property
    def module(self) -> str:
        """It has the lesson's `SCRIPT`."""
        return f"app.workbenches.{self.tab}.lectures.{self.name}"


MAIN_LECTURES = (
    BuiltIn("cascade", "detector", msg("How a cascade finds faces")),
    BuiltIn("boosting", "detector", msg("Boosting: strong from weak")),
    BuiltIn("outliers", "tables", msg("What makes a row an outlier")),
    BuiltIn("gaps", "tables", msg("Gaps, and how to fill them")),
    BuiltIn("tokenizers", "tokens", msg("How text becomes tokens")),
    BuiltIn("pruning", "trees", msg("Growing and pruning a tree")),
    BuiltIn("neighbours", "neighbours", msg("Neighbours and validation")),
    BuiltIn("search", "neighbours", msg("Finding neighbours fast")),
)
LAB_LECTURES = (
    BuiltIn("beam", "labs", msg("Looking ahead with beam search")),
    BuiltIn("svd", "labs", msg("What the SVD keeps")),
    BuiltIn("forecast", "labs", msg("Testing a forecast honestly")),
    BuiltIn("variance", "labs", msg("How sure is a prediction?")),
    BuiltIn("ranks", "labs", msg("Ranking very many classes")),
    BuiltIn("few", "labs", msg("Few positives, many columns")),
    BuiltIn("embed", "labs", msg("Learning embeddings")),
    BuiltIn("rules", "labs", msg("When a model only copies a rule")),
    BuiltIn("worth", "labs", msg("Is a model worth it?")),
)
BUILT_IN = {each.name: each for each in (*MAIN_LECTURES, *LAB_LECTURES)}

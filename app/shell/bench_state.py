"""What a workspace keeps of a tab."""

from typing import TYPE_CHECKING, Any, Self

from engine.core.parameters import Parameters

if TYPE_CHECKING:
    from app.shell.tab_host import AnyBench


class Moment(Parameters):
    """The types of the document and the selection are known only once their tab has loaded."""

    document: Any
    selection: Any
    page: str

    def read_by(self, bench: "AnyBench") -> Self:
        """Checks what came from a file."""
        return self.changed(
            document=bench.document_type.checked(self.document),
            selection=bench.selection_type.checked(self.selection),
        )


class BenchState(Moment):
    steps: dict[str, int]

"""Makes a stage that is one long chain of collectives, so that `comm` and `trace` have a row for each."""

from pathlib import Path

TYPE = "<Tensor[Float32], (4, 8)>"
HEADER = f"# IR entry: @net_1\n%para1_x: {TYPE}\n\nsubgraph @net_1() {{\n"


def statement(number: int) -> str:
    operand = f"%{number - 1}" if number > 0 else "%para1_x"
    return (
        f"  %{number}(CNode_{number}) = AllReduce({operand})"
        ' primitive_attrs: {group: "2-5", group_ranks: "0-1", op: "sum"}'
        f' cnode_primal_attrs: {{unique_id: "{number}"}}\n'
        f"      : ({TYPE}) -> ({TYPE})\n"
        f"      # Fullname with scope: (Default/layers-CellList/{number // 100}-Block/AllReduce-op{number})\n"
        f"      # In file /w/net.py:{10 + number % 50}, 12~21/        x = self.f(x)/\n"
    )


def write_chain(file: Path, count: int) -> int:
    """Returns the line of the `Return`."""
    text = HEADER + "".join(statement(number) for number in range(count))
    file.write_text(f"{text}  Return(%{count - 1})\n      : ({TYPE})\n}}\n")
    return text.count("\n") + 1

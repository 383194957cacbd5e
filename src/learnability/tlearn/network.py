"""tlearn's .cf and .wts files, for three-layer feed-forward and Elman networks.

Both describe one matrix. It has a row for each node, and a column for each sender: the bias, then
the inputs, then the nodes.
"""

import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from learnability.errors import InputError
from learnability.tlearn.text import Line, read_lines

MAX_UNITS = 2000  # of nodes, and of inputs; the largest .wts file is then about 80 MB
SUPPORTED = "Only fully connected three-layer feed-forward and Elman networks are supported."
COPY_LINKS = re.compile(r" ?= ?1(\.0*)? ?& ?1(\.0*)? fixed one-to-one$")
SETTING = re.compile(r"(nodes|inputs|outputs|groups|linear|selected|weight_limit) ?= ?(\S+)")
OUTPUT_NODES = re.compile(r"(output node)s? (?:is|are) (\S+)")
Settings = dict[str, tuple[Line, str]]


@dataclass(frozen=True)
class Architecture:
    """A tlearn network's units. Nodes count from 0 here, and from 1 in the files."""

    inputs: int
    nodes: int
    hidden: list[int]
    outputs: list[int]
    context: list[int]
    weight_limit: float

    def columns(self, nodes: list[int]) -> list[int]:
        return [1 + self.inputs + node for node in nodes]

    def blocks(self) -> list[tuple[NDArray[np.intp], ...]]:
        """Where the five kinds of trained weight are: to the hidden nodes from the inputs, the
        context and the bias, then to the outputs from the hidden nodes and the bias."""
        return [
            np.ix_(self.hidden, range(1, 1 + self.inputs)),
            np.ix_(self.hidden, self.columns(self.context)),
            np.ix_(self.hidden, [0]),
            np.ix_(self.outputs, self.columns(self.hidden)),
            np.ix_(self.outputs, [0]),
        ]

    def matrix(self, weights: list) -> NDArray[np.float32]:
        """The five kinds of weight (senders by receivers) in their places, with the copy links."""
        matrix = np.zeros((self.nodes, 1 + self.inputs + self.nodes), dtype=np.float32)
        if self.context:
            matrix[self.context, self.columns(self.hidden)] = 1
        for block, array in zip(self.blocks(), weights, strict=True):
            matrix[block] = np.atleast_2d(array).T
        return matrix

    def link(self, node: int, column: int) -> str:
        sender = f"i{column}" if 0 < column <= self.inputs else max(column - self.inputs, 0)
        return f"'{node + 1} from {sender}'"


def read_architecture(path: Path) -> Architecture:
    """The network that a .cf file describes."""
    settings, connections = _statements(path)

    def count(name: str, least: int) -> int:
        return settings[name][0].whole(settings[name][1], least, MAX_UNITS, f"'{name}'")

    def listed(name: str) -> list[int]:
        if name not in settings:
            return []
        return [node - 1 for node in settings[name][0].units(settings[name][1], 1, nodes, "a node")]

    inputs, nodes = count("inputs", 1), count("nodes", 1)
    outputs, context = listed("output node"), listed("linear")
    if len(outputs) != count("outputs", 1):
        raise settings["outputs"][0].error(f"the list of output nodes has {len(outputs)}.")
    if "groups" in settings and count("groups", 0):
        raise settings["groups"][0].error(f"groups of weights are not supported. {SUPPORTED}")
    hidden = sorted(set(range(nodes)) - {*outputs, *context})
    if not hidden:
        raise settings["nodes"][0].error(f"there is no hidden layer. {SUPPORTED}")
    if context and (len(context) != len(hidden) or set(context) & set(outputs)):
        cause = "linear nodes are supported only as context nodes, one for each hidden node."
        raise settings["linear"][0].error(cause)
    line, limit = settings.get("weight_limit", (settings["nodes"][0], "1"))
    network = Architecture(inputs, nodes, hidden, outputs, context, abs(line.number(limit)))
    _check_connections(network, connections)
    if hidden[-1] > min(outputs + context):  # tlearn activates nodes in order of their numbers
        cause = "hidden nodes need lower numbers than output and context nodes."
        raise settings["output node" if hidden[-1] > outputs[0] else "linear"][0].error(cause)
    return network


def _statements(path: Path) -> tuple[Settings, list[Line]]:
    settings: Settings = {}
    connections = []
    for line in read_lines(path):
        if match := SETTING.fullmatch(line.text) or OUTPUT_NODES.fullmatch(line.text):
            if match[1] in settings:
                raise line.error(f"'{match[1]}' is also on line {settings[match[1]][0].place}.")
            settings[match[1]] = line, match[2]
        elif re.fullmatch(r"\S+ from \S+", COPY_LINKS.sub("", line.text)):
            connections.append(line)
        elif line.text not in ("nodes:", "connections:", "special:"):
            raise line.error(f"'{line.text[:80]}' is not supported. {SUPPORTED}")
    for name in ("nodes", "inputs", "outputs", "output node"):
        if name not in settings:
            raise InputError(f"{path}: there is no line for '{name}'.")
    if not connections:
        raise InputError(f"{path}: there are no connections, such as '1-2 from i1-i2'.")
    return settings, connections


def _check_connections(network: Architecture, connections: list[Line]) -> None:
    trained, copied = 2, 1
    wanted = network.matrix([trained] * 5)
    missing = wanted != 0
    for line in connections:
        receivers, _, senders = COPY_LINKS.sub("", line.text).split()
        rows = np.array(line.units(receivers, 1, network.nodes, "a node")) - 1
        columns = _sender_columns(line, senders, network)
        copies = bool(COPY_LINKS.search(line.text))
        if copies and (len(rows) != len(columns) or not network.context):
            raise line.error("copy links need one linear node for each hidden node.")
        nodes, sources = np.broadcast_arrays(rows if copies else rows[:, None], columns)
        wrong = wanted[nodes, sources] != (copied if copies else trained)
        if wrong.any():
            link = network.link(nodes[wrong][0], sources[wrong][0])
            raise line.error(f"the connection {link} is not supported. {SUPPORTED}")
        missing[nodes, sources] = False
    if missing.any():
        link = network.link(*np.argwhere(missing)[0])
        raise connections[-1].error(f"the connections end without {link}. {SUPPORTED}")


def _sender_columns(line: Line, senders: str, network: Architecture) -> list[int]:
    """The columns of the units in a list, which may mix all kinds, as in 0,i1-i6,37-66."""
    columns: set[int] = set()
    for part in senders.split(","):
        if part.startswith("i"):
            columns.update(line.units(part.replace("i", ""), 1, network.inputs, "an input"))
        else:
            nodes = line.units(part, 0, network.nodes, "a node")
            columns.update(network.inputs + node if node else 0 for node in nodes)
    return sorted(columns)


def read_weights(path: Path, network: Architecture) -> tuple[list[NDArray[np.float32]], int]:
    """The five kinds of weight, as `Architecture.matrix` takes them, and the sweeps so far."""
    title, *lines = read_lines(path)
    age = re.fullmatch(r"# weights after ([0-9]{1,18}) sweeps", lines[0].text) if lines else None
    if title.text != "network configured by tlearn" or not age:
        raise title.error(
            "a weights file starts with 'NETWORK CONFIGURED BY TLEARN', "
            "then '# weights after N sweeps'."
        )
    rows = [line for line in lines if not line.text.startswith("#")]
    shape = network.nodes, 1 + network.inputs + network.nodes
    if len(rows) != shape[0] * shape[1]:
        cause = f"the file ends after {len(rows)} weights; this network has {shape[0] * shape[1]}."
        raise lines[-1].error(cause)
    matrix = np.array([row.number(row.text) for row in rows], dtype=np.float32).reshape(shape)
    from_input, from_context, bias, from_hidden, output_bias = (
        matrix[block].T for block in network.blocks()
    )
    weights = [from_input, from_context, bias[0], from_hidden, output_bias[0]]
    expected = network.matrix(weights)
    if wrong := np.flatnonzero(matrix != expected)[:1].tolist():
        link = network.link(*divmod(wrong[0], shape[1]))
        cause = f"the weight {link} is fixed at {expected.flat[wrong[0]]:g} in this network."
        raise rows[wrong[0]].error(cause)
    return weights, int(age[1])


def weights_text(network: Architecture, weights: list[NDArray[np.float32]], sweeps: int) -> str:
    """The text of a .wts file."""
    parts = [f"NETWORK CONFIGURED BY TLEARN\n# weights after {sweeps} sweeps\n# WEIGHTS\n"]
    for node, row in enumerate(network.matrix(weights), start=1):
        parts.append(f"# TO NODE {node}\n" + "".join(f"{weight:f}\n" for weight in row.tolist()))
    return "".join(parts)

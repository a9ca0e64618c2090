#!/usr/bin/env python3
"""Runs libferry's benchmark programs and prints each figure beside its baseline and target."""

import argparse
import statistics
import subprocess
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

Figures = dict[str, float]

# Two buffers of 1 MiB for each of 16 threads; fewer threads pin less.
PINNED_RING_MB = 32 * 2**20 / 1e6

# With the pointers that lead to them.
MEMBER_SIZES = {"walls": "4 bytes", "cell.height": "8 MB", "cell.state": "48 MB",
                "wall.inflow": "96 MB"}


@dataclass
class Row:
    title: str
    measured: float
    baseline_title: str
    baseline: float
    target: str = ""
    unit: str = "ms"

    def __str__(self) -> str:
        ratio = self.measured / self.baseline
        verdict = f"{ratio:.2f}" if ratio > 0.01 else f"1/{1 / ratio:.0f}"
        return (f"| {self.title} | {self.amount(self.measured)} | {self.baseline_title} "
                f"| {self.amount(self.baseline)} | {verdict} | {self.target} |")

    def amount(self, value: float) -> str:
        return f"{value:.{1 if value >= 1 else 3}f} {self.unit}"


def measure(command: list[str], processes: int) -> Figures:
    """Returns the median of each figure, over all its repeats in all the processes."""
    samples: dict[str, list[float]] = defaultdict(list)
    for _ in range(processes):
        output = subprocess.run(command, check=True, text=True, stdout=subprocess.PIPE).stdout
        for name, value in map(str.split, output.splitlines()):
            samples[name].append(float(value))
    return {name: statistics.median(values) for name, values in samples.items()}


def mesh_rows(mesh: Figures, fragmented: Figures) -> list[Row]:
    flat_in = ("flat `acc_copyin`", mesh["flat_copyin"])
    rows = [
        Row("first `ferry_copyin`", mesh["first_copyin"], *flat_in, "1.25"),
        Row("later `ferry_copyin`", mesh["later_copyin"], *flat_in),
        Row("`ferry_update_device`", mesh["update_device"], *flat_in, "0.6"),
        Row("`ferry_copyout`", mesh["copyout"], "flat `acc_copyout`", mesh["flat_copyout"], "1.5"),
        Row("first `ferry_copyin`, fragmented heap", fragmented["first_copyin"],
            "dense heap", mesh["first_copyin"], "3"),
    ]
    if "bus_to_device" in mesh:
        rows.append(Row("`ferry_update_device`", mesh["update_device"],
                        "the bus, from pinned memory", mesh["bus_to_device"], "1.5"))
        rows.append(Row("`ferry_copyout`", mesh["copyout"],
                        "the bus, to pinned memory", mesh["bus_to_host"]))
    return rows


def transfer_rows(program: str, processes: int) -> list[Row]:
    def scenario(name: str, times: int = processes) -> Figures:
        return measure([program, name], times)

    rows = mesh_rows(scenario("mesh"), scenario("fragmented"))
    array, by_hand, memory = scenario("array"), scenario("by-hand", 1), scenario("memory")
    flat = ("`acc_copyin`", array["flat_copyin"])
    return rows + [
        Row("first `ferry_copyin`, 100,000 cells", by_hand["first_copyin"],
            "by hand", by_hand["by_hand"], "1/500"),
        Row("flat array, first call", array["first_copyin"], *flat, "0.5"),
        Row("flat array, later calls", array["later_copyin"], *flat, "0.5"),
        Row("extra host memory, less the pinned ring", memory["extra_mb"] - PINNED_RING_MB,
            "payload", memory["payload_mb"], "0.2", "MB"),
    ]


def scale_rows(program: str, processes: int) -> list[Row]:
    mesh, tenfold, small = (measure([program, name], processes)
                            for name in ("mesh", "tenfold", "ten-blocks"))
    calls = {"first_copyin": "first `ferry_copyin`", "update_device": "`ferry_update_device`",
             "copyout": "`ferry_copyout`"}
    rows = [Row(f"{title}, 50 million blocks", tenfold[call], "5 million", mesh[call], "12")
            for call, title in calls.items()]
    whole = ("whole update", mesh["update_device"])
    rows += [Row(f"`{member}`, {size}, to the {side}", mesh[f"{side}:{member}"], *whole)
             for member, size in MEMBER_SIZES.items() for side in ("device", "host")]
    by_hand = ("by hand", small["by_hand_in"])
    return rows + [
        Row("`walls` to the device, 50 million blocks", tenfold["device:walls"],
            "5 million", mesh["device:walls"]),
        Row("ten blocks, first `ferry_copyin`", small["first_copyin"], *by_hand),
        Row("ten blocks, later `ferry_copyin`", small["copyin"], *by_hand, "1"),
        Row("ten blocks, `ferry_copyout`", small["copyout"], "by hand", small["by_hand_out"], "1"),
    ]


def fortran_rows(program: str, processes: int) -> list[Row]:
    figures = measure([program], processes)
    by_hand = measure([program, "by-hand"], 1)
    first = ("Fortran, first `ferry_copyin`", figures["first_copyin"])
    return [Row(*first, "flat `copyin`", figures["flat_copyin"], "1.5"),
            Row(*first, "`enter data` loop", by_hand["by_hand"])]


def tracking_rows(program: str, processes: int) -> list[Row]:
    figures = measure([program], processes)
    loops = {"one": "one block", "mixed": "1,000 of mixed sizes", "many": "2 million blocks"}
    return [Row(f"malloc and free, {title}", figures[f"{loop}_ferry"],
                "glibc", figures[f"{loop}_glibc"], "1.3") for loop, title in loops.items()]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds the programs that run.sh builds")
    parser.add_argument("--processes", type=int, default=5, help="runs of each scenario")
    options = parser.parse_args()
    folder = options.folder.resolve()
    rows = transfer_rows(str(folder / "transfer"), options.processes)
    rows += scale_rows(str(folder / "scale"), options.processes)
    rows += fortran_rows(str(folder / "components"), options.processes)
    rows += tracking_rows(str(folder / "tracking"), 1)
    print("| | libferry | baseline | | ratio | target |\n|---|--:|---|--:|--:|--:|")
    for row in rows:
        print(row)


if __name__ == "__main__":
    main()

"""The filters beside cat, bgolly and lifelib. Usage: filters.py BIN. It needs those, GNU time and a C++ compiler."""

import statistics
import sys
from pathlib import Path

from measure import agree, medians, metered, output, row, seconds, shown, start

HERE = Path(__file__).resolve().parent
PATTERNS = Path("/usr/share/golly/Patterns/Life")
# It prints the population and the seconds of the computing alone. Its first use compiles it.
LIFELIB = """import sys, time, lifelib
pattern = lifelib.load_rules("b3s23").lifetree(n_layers=1, memory=2048).load(sys.argv[1])
began = time.perf_counter()
population = pattern[2**20].population
print(population, time.perf_counter() - began)
"""


def field(name: str, rows: int, cols: int, share: float) -> None:
    mines = round(rows * cols * share)
    output(f"mkfield --rows {rows} --cols {cols} --mines {mines} --seed 1 --max-size 20000 --blank > {name}")


def golly_population(printed: str) -> str:
    return printed.split()[-1].replace(",", "")


def start_up() -> None:
    field("small", 10, 10, 0.15)
    cat, sweep, solve = medians(["cat small", "sweep small", "mastermind --solve --seed 42"], 500)
    row("`sweep`, 10 × 10", shown(sweep), f"`cat`: {shown(cat)}", f"{sweep / cat:.2f} ×")
    row("`mastermind --solve`", shown(solve), f"`cat`: {shown(cat)}", f"{solve / cat:.1f} ×")


def streaming() -> None:
    field("large", 10000, 10000, 0.15)
    output(f"cc -O2 -o plain {HERE}/plain_sweep.c; sed 's/$/\\r/' large > crlf; head -1000 large > tenth")
    plain = output("./plain < large | cksum")
    for name, ending in (("large", "LF"), ("crlf", "CRLF")):
        printed, _, peak = metered(f"sweep < {name} | cksum")
        agree(printed, plain, name)
        cat, ours = medians([f"cat < {name} | cat", f"sweep < {name} | cat"], 15)
        work = f"`sweep`, 10,000 × 10,000, {ending}, into a pipe"
        row(work, f"{shown(ours)}, {peak:.1f} MiB", f"`cat`: {shown(cat)}", f"{ours / cat:.2f} ×")


def soups() -> None:
    field("soup", 1024, 1024, 0.35)
    for edge in ("dead", "wrap", "infinite"):
        output(f"life --edge {edge} --generations 0 --output rle soup > soup.rle")
        ours, peer = f"life --edge {edge} --generations 1000 --final soup", "bgolly -q -q -m 1000 -i 1000 soup.rle"
        cells = "life --edge infinite --generations 0 --final"
        theirs = output(f"{peer} > /dev/null; bgolly -m 1000 -i 1000 -o end.rle soup.rle > /dev/null; {cells} end.rle")
        agree(output(f"{ours} | {cells}"), theirs, edge)
        own, golly = medians([ours, peer], 5)
        work, ratio = f"Life, 1024 × 1024 soup, {edge}, 1,000 generations", golly / own
        row(work, shown(own), f"QuickLife: {shown(golly)}", f"{ratio:.1f} × faster")


def long_run(name: str) -> tuple[float, float]:
    """How many times as fast as Golly and as lifelib."""
    path = next(PATTERNS.rglob(f"{name}.*"))
    ours = f"life --generations {2**20} --final --output population {path}"
    printed, _, peak = metered(ours)
    theirs, golly, golly_peak = metered(f"bgolly -a HashLife -M 2048 -m {2**20} -i {2**20} {path}")
    agree(printed.strip(), golly_population(theirs), name)
    rounds = []
    for _ in range(3 if golly > 2 else 15):
        population, computing = output(f"{sys.executable} peer.py {path}").split()[-2:]
        agree(printed.strip(), population, name)
        rounds.append((seconds(ours), float(computing)))
    own, lifelib = (statistics.median(column) for column in zip(*rounds, strict=True))
    peers = f"HashLife: {shown(golly)}, {golly_peak:.0f} MiB; lifelib: {shown(lifelib)}"
    ratios = f"{golly / own:.1f} ×; {lifelib / own:.2f} × faster"
    row(f"`{name}`, 2^20 generations", f"{shown(own)}, {peak:.0f} MiB", peers, ratios)
    return golly / own, lifelib / own


def long_runs() -> None:
    Path("peer.py").write_text(LIFELIB)
    ratios = [long_run(name) for name in ("lidka-predecessor", "ark1", "puffer-train", "twinprimes")]
    golly, lifelib = (statistics.geometric_mean(column) for column in zip(*ratios, strict=True))
    row("those four, geometric mean", "", "", f"{golly:.1f} ×; {lifelib:.2f} × faster")


def growth() -> None:
    field("tall-soup", 10240, 1024, 0.35)
    life = "life --generations 1000 --final --output population"
    jobs = [("`sweep`", "sweep tenth", "sweep large"), ("Life, dead", f"{life} soup", f"{life} tall-soup")]
    jobs.append(("Life, infinite", f"{life} --edge infinite soup", f"{life} --edge infinite tall-soup"))
    for name, small, large in jobs:
        times, peaks = medians([small, large], 7), [metered(f"{job} > /dev/null")[2] for job in (small, large)]
        slower, larger = times[1] / times[0], peaks[1] / peaks[0]
        ours, before = (f"{shown(times[at])}, {peaks[at]:.1f} MiB" for at in (1, 0))
        ratio = f"{slower:.1f} × time, {larger:.1f} × memory"
        row(f"{name}, ten times the input", ours, f"a tenth: {before}", ratio)


with start():
    for part in (start_up, streaming, soups, long_runs, growth):
        part()

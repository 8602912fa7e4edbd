"""The filters beside cat and bgolly. Usage: filters.py BIN. It needs golly, GNU time and a C compiler."""

import statistics
from pathlib import Path

from measure import agree, medians, metered, output, row, shown, start

HERE = Path(__file__).resolve().parent
PATTERNS = Path("/usr/share/golly/Patterns/Life")


def field(name: str, rows: int, cols: int, share: float) -> None:
    mines = round(rows * cols * share)
    output(f"mkfield --rows {rows} --cols {cols} --mines {mines} --seed 1 --max-size 20000 --blank > {name}")


def golly_population(printed: str) -> str:
    return printed.split()[-1].replace(",", "")


def start_up() -> None:
    field("small", 10, 10, 0.15)
    cat, sweep, solve = medians(["cat small", "sweep small", "mastermind --solve --seed 42"], 500)
    row("`sweep`, 10 × 10", shown(sweep), f"`cat`: {shown(cat)}", f"{sweep / cat:.2f} ×", "at most 1.3", sweep <= 1.3 * cat)
    row("`mastermind --solve`", shown(solve), f"`cat`: {shown(cat)}", f"{solve / cat:.1f} ×", "at most 20", solve <= 20 * cat)


def streaming() -> None:
    field("large", 10000, 10000, 0.15)
    output(f"cc -O2 -o plain {HERE}/plain_sweep.c; sed 's/$/\\r/' large > crlf; head -1000 large > tenth")
    plain = output("./plain < large | cksum")
    for name, ending in (("large", "LF"), ("crlf", "CRLF")):
        printed, _, peak = metered(f"sweep < {name} | cksum")
        agree(printed, plain, name)
        cat, ours = medians([f"cat < {name} | cat", f"sweep < {name} | cat"], 15)
        work, met = f"`sweep`, 10,000 × 10,000, {ending}, into a pipe", ours <= cat and peak < 16
        row(work, f"{shown(ours)}, {peak:.1f} MiB", f"`cat`: {shown(cat)}", f"{ours / cat:.2f} ×", "at most 1; 16 MiB", met)


def soups() -> None:
    field("soup", 1024, 1024, 0.35)
    for edge, reach in (("dead", 80), ("wrap", 80), ("infinite", 2)):
        output(f"life --edge {edge} --generations 0 --output rle soup > soup.rle")
        ours, peer = f"life --edge {edge} --generations 1000 --final soup", "bgolly -q -q -m 1000 -i 1000 soup.rle"
        cells = "life --edge infinite --generations 0 --final"
        theirs = output(f"{peer} > /dev/null; bgolly -m 1000 -i 1000 -o end.rle soup.rle > /dev/null; {cells} end.rle")
        agree(output(f"{ours} | {cells}"), theirs, edge)
        own, golly = medians([ours, peer], 5)
        work, ratio = f"Life, 1024 × 1024 soup, {edge}, 1,000 generations", golly / own
        row(work, shown(own), f"QuickLife: {shown(golly)}", f"{ratio:.1f} × faster", f"{reach}", ratio >= reach)


def long_runs() -> None:
    ratios = []
    for name in ("lidka-predecessor", "ark1", "puffer-train", "twinprimes"):
        path = next(PATTERNS.rglob(f"{name}.*"))
        printed, own, peak = metered(f"life --generations {2**20} --final --output population {path}")
        theirs, golly, golly_peak = metered(f"bgolly -a HashLife -M 2048 -m {2**20} -i {2**20} {path}")
        agree(printed.strip(), golly_population(theirs), name)
        ratios.append(golly / own)
        ours, peer = f"{shown(own)}, {peak:.0f} MiB", f"HashLife: {shown(golly)}, {golly_peak:.0f} MiB"
        met = own <= golly and peak <= 2 * golly_peak
        row(f"`{name}`, 2^20 generations", ours, peer, f"{ratios[-1]:.1f} × faster", "1; twice the memory", met)
    mean = statistics.geometric_mean(ratios)
    row("those four, geometric mean", "", "", f"{mean:.1f} × faster", "1.5", mean >= 1.5)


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
        row(f"{name}, ten times the input", ours, f"a tenth: {before}", ratio, "about 10", max(slower, larger) <= 12)


with start():
    for part in (start_up, streaming, soups, long_runs, growth):
        part()

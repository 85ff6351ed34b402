"""Exact masses of the sublevel measure, checked against lrs and Normaliz, and timed beside them level by level.

The baselines are timed on the uniform half of the measure alone, and are told beforehand which cells are empty. Our
time is for the whole measure. lrs also checks the boundary half, on every eighth level. Then the cone measure: its
exact mass, and its sampler beside that.
"""

import re
import resource
import shutil
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from fractions import Fraction
from math import factorial
from pathlib import Path
from random import Random

import numpy as np
from flint import fmpq_mat
from msgspec.structs import replace
from scipy.spatial import Delaunay

from bandit_algorithms.convex import cells
from bandit_algorithms.convex.bodies import Polyhedral, Polytope
from bandit_algorithms.convex.functions import Affine, MaxAffine
from bandit_algorithms.exploration.cone import ConeMeasure, cone_threshold
from bandit_algorithms.exploration.cone_mass import cone_mass
from bandit_algorithms.exploration.gap import Gap
from bandit_algorithms.rationals import Point, identity, mean, minus, plus, scale
from verify.convex.instance import Instance
from verify.convex.masses.exact import level_masses
from verify.convex.masses.gap_mass import sampled_mass, sublevel_threshold
from verify.convex.worst_case_g.corner_cuts import CornerCut, corner_simplex, cube
from verify.convex.worst_case_g.envelope import Envelope
from verify.maths.reals import fraction, rational

Rows = list[Affine]
"""The polytope where none of them is positive."""


def cpu_seconds() -> float:
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def lrs(kind: str, lines: list[list[Fraction]], options: str = "") -> str:
    table = "\n".join(" ".join(map(str, line)) for line in lines)
    text = f"p\n{kind}-representation\nbegin\n{len(lines)} {len(lines[0])} rational\n{table}\nend\n{options}\n"
    return subprocess.run(["lrs"], input=text, capture_output=True, text=True, check=False).stdout


def lrs_vertices(rows: Rows) -> list[Point]:
    # lrs starts again, with longer integers, when it overflows.
    listing = lrs("H", [[-row.offset, *scale(-1, row.slope)] for row in rows]).rpartition("begin")[2]
    found = (line.split()[1:] for line in listing.splitlines() if line.startswith(" 1 "))
    return list(dict.fromkeys(tuple(map(Fraction, vertex)) for vertex in found))


def lrs_volume(rows: Rows) -> Fraction:
    vertices = lrs_vertices(rows)
    if not vertices or exact_matrix([(*vertex, Fraction(1)) for vertex in vertices]).rank() <= len(vertices[0]):
        return Fraction(0)
    output = lrs("V", [[Fraction(1), *vertex] for vertex in vertices], "volume")
    return Fraction(re.findall(r"\*Volume= *(\S+)", output)[-1])


def normaliz_volume(rows: Rows) -> Fraction:
    n = len(rows[0].slope)
    table = "\n".join(" ".join(str(-entry) for entry in cells.row_of(row)) for row in rows)
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "p.in").write_text(f"amb_space {n}\ninhom_inequalities {len(rows)}\n{table}\nVolume\n")
        subprocess.run(["normaliz", "-x=1", "p"], cwd=folder, capture_output=True, check=True)
        output = Path(folder, "p.out").read_text()
    if f"affine dimension of the polyhedron = {n}" not in output:
        return Fraction(0)
    return Fraction(re.findall(r"volume \(lattice normalized\) = (\S+)", output)[0]) / factorial(n)


def exact_matrix(rows: list[Point]) -> fmpq_mat:
    return fmpq_mat([[rational(entry) for entry in row] for row in rows])


def gap_cells(case: Instance, f: MaxAffine, threshold: Fraction) -> Iterator[Rows]:
    eps, g = Affine.constant(case.eps, case.dimension), case.g.pieces
    for piece in f.pieces:
        for larger, smaller in ((eps, piece), (piece, eps)):
            cell, room = [*(other - piece for other in f.pieces), smaller - larger], larger.transformed(threshold)
            yield [*cell, *(other - piece + room for other in g)]
            yield from ([*cell, piece + room - top, *(other - top for other in g)] for top in g)


def boundary_mass(sublevel: Rows, gap: list[Rows]) -> Fraction:
    """The cone over a facet's part of a cell is itself a polytope."""
    vertices, total = lrs_vertices(sublevel), lrs_volume(sublevel)
    points = np.array([minus(vertex, vertices[0]) for vertex in vertices], float)
    centre = scale(0, vertices[0])
    for indices in Delaunay(np.linalg.qr(points)[0]).simplices:
        first, *others = simplex = [vertices[i] for i in indices]
        volume = abs(fraction(exact_matrix([minus(other, first) for other in others]).det())) / factorial(len(first))
        centre = plus(centre, mean(simplex), volume / total)
    gauges = list(dict.fromkeys(row.transformed(-1 / row(centre), 1) for row in sublevel if any(row.slope)))
    mass = Fraction(0)
    for gauge in gauges:
        pyramid = [gauge.transformed(1, -1), *(other - gauge for other in gauges)]
        for cell in gap:
            projected = [gauge.transformed(row(centre)) + row.transformed(1, -row(centre)) for row in cell]
            mass += lrs_volume(pyramid + projected) / total
    return mass


def random_case(body: Polyhedral, pieces: int, eps: Fraction, rng: Random) -> Instance:
    n, x0 = body.dimension, body.centre
    slopes = [tuple(Fraction(rng.randint(-50, 50), 101) for _ in range(n)) for _ in range(pieces - 1)]
    f = MaxAffine(tuple(Affine.through(x0, 0, slope) for slope in (*slopes, scale(-1, mean(slopes)))))
    alpha = rng.choice(cells.whole(body).vertices)
    return Instance(body, f, Envelope(body, f, eps, x0, sublevel_threshold(n, eps)).dip(alpha), eps, x0, alpha)


def cases() -> dict[str, Instance]:
    rng, eps = Random(0), Fraction(1, 10**4)
    hull = Polytope(tuple(tuple(Fraction(rng.randint(0, 57), 100) for _ in range(3)) for _ in range(12)))
    cut = CornerCut(gentle=8, skew=10, ridge=True, lift=5)
    return {
        "triangle, corner cut": cut.build(corner_simplex(2), eps**2, sublevel_threshold(2, eps)),
        "square, 6 pieces": random_case(cube(2), 6, eps, rng),
        "tetrahedron, corner cut": cut.build(corner_simplex(3), eps**2, sublevel_threshold(3, eps)),
        "hull of 12 points, 5 pieces": random_case(hull, 5, eps, rng),
    }


def compare(name: str, case: Instance) -> None:
    body, f, threshold = case.body, case.f, sublevel_threshold(case.dimension, case.eps)
    assert isinstance(body, Polyhedral) and isinstance(f, MaxAffine)
    measure, gap = case.measure(), case.gap(threshold)
    cells.whole.cache_clear()
    cells.cells_of.cache_clear()
    start = cpu_seconds()
    masses = level_masses(measure, gap)
    ours = cpu_seconds() - start

    uniform = list(map(fraction, level_masses(replace(measure, boundary=Fraction(0)), gap)))
    sublevels = [[*body.facets, *f.transformed(1, -level).pieces] for level in measure.levels]
    parts = [cell for cell in gap_cells(case, f, threshold) if lrs_volume([*body.facets, *cell])]
    for index in range(0, len(sublevels), 8):
        assert (uniform[index] + boundary_mass(sublevels[index], parts)) / 2 == fraction(masses[index]), (name, index)

    def baseline(program: str, volume: Callable[[Rows], Fraction]) -> str:
        if not shutil.which(program):
            return "not installed"
        start = cpu_seconds()
        theirs = [sum(volume(sublevel + part) for part in parts) / volume(sublevel) for sublevel in sublevels]
        seconds = cpu_seconds() - start
        assert theirs == uniform, (name, program)
        return f"{seconds:.2f} s ({seconds / ours:.0f}×), equal"

    columns = baseline("lrs", lrs_volume), baseline("normaliz", normaliz_volume)
    print(
        f"| {name} | {case.dimension} | {len(sublevels)} | {1000 * ours:.1f} ms | {' | '.join(columns)} |", flush=True
    )


def sampling() -> None:
    print("\n| n | Levels | Exact mass | Exact time | Sampled mass | Sampling time |\n|---|---|---|---|---|---|")
    eps = Fraction(1, 10**6)
    for warm, n in ((False, 2), (True, 2), (True, 3), (True, 5), (True, 10)):
        case = CornerCut(skew=10, ridge=True).build(corner_simplex(n), eps, sublevel_threshold(n, eps))
        measure, gap, start = case.measure(), case.gap(sublevel_threshold(n, eps)), cpu_seconds()
        exact = (sum(map(float, level_masses(measure, gap))) + gap.contains(case.x0)) * measure.weight
        middle, estimate = cpu_seconds(), sampled_mass(measure, gap)
        if warm:
            sampled = f"{estimate.value:.5f} ± {estimate.error:.5f} | {cpu_seconds() - middle:.2f} s"
            print(f"| {n} | {len(measure.levels)} | {exact:.5f} | {1000 * (middle - start):.1f} ms | {sampled} |")


def kinked_simplex(n: int, eps: Fraction) -> tuple[ConeMeasure, Gap]:
    """f is least where x₁ = ε, and g is f tilted down along x₂. There are few cells, so the mass is exact for any n."""
    body, (first, second, *_) = corner_simplex(n), identity(n)
    x0 = scale(eps, first)
    f = MaxAffine(tuple(Affine.through(x0, 0, scale(Fraction(sign, 2), first)) for sign in (1, -1)))
    g = MaxAffine(tuple(piece + Affine(scale(-2 * eps, second), Fraction(0)) for piece in f.pieces))
    return ConeMeasure(body, f, eps, x0), Gap(f, g, eps, cone_threshold(n))


def cone_measure() -> None:
    rng, eps = Random(1), Fraction(1, 10**6)
    instances = cases() | {f"cube, {k} pieces": random_case(cube(3), k, Fraction(1, 100), rng) for k in (20, 60)}
    problems = {
        name: (ConeMeasure(case.body, case.f, case.eps, case.x0), case.gap(cone_threshold(case.dimension)))
        for name, case in instances.items()
    }
    problems |= {f"kinked simplex {n}": kinked_simplex(n, eps) for n in (10, 20, 50)}
    sampled_mass(*kinked_simplex(2, eps))
    print("\n| Cone measure | n | Exact mass | Exact time | Sampled mass | Sampling time |\n|---|---|---|---|---|---|")
    for name, (measure, gap) in problems.items():
        cells.whole.cache_clear()
        cells.cells_of.cache_clear()
        start, exact = cpu_seconds(), cone_mass(measure, gap)
        middle, estimate = cpu_seconds(), sampled_mass(measure, gap)
        sampled = f"{estimate.value:.4f} ± {estimate.error:.4f} | {cpu_seconds() - middle:.2f} s"
        print(
            f"| {name} | {measure.body.dimension} | {float(exact):.4f} | {1000 * (middle - start):.1f} ms | {sampled} |"
        )
        assert abs(estimate.value - exact) <= estimate.error, name


if __name__ == "__main__":
    if shutil.which("lrs"):
        print("| Case | n | Levels | `verify` | lrs | Normaliz |\n|---|---|---|---|---|---|")
        for title, instance in cases().items():
            compare(title, instance)
    else:
        print("Install lrs (Debian: lrslib) and Normaliz to compare with them.")
    sampling()
    cone_measure()

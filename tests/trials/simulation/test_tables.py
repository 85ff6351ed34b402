import re

import pytest

from verify import BadInput
from verify.trials.simulation.tables import read_numbers


def read(tmp_path, text):
    path = tmp_path / "G.csv"
    path.write_bytes(text.encode())
    return read_numbers(path, "gains")


@pytest.mark.parametrize(
    "text",
    [
        "1,0\n0.5,-0.25\n",
        "\ufeff1,0\r\n\r\n0.5,-0.25\r\n,\r\n",
        "Gains; second try\n\nArm 1,Arm 2\n1,0\n0.5,-0.25",
        "sep=;\nx;y\n1;0\n0,5;-0,25\n",
        "1\t0\n0,5\t−0,25\n",
        "# saved by NumPy\n1.0e+00 0.0e+00\n5.0e-01   -2.5e-01\n",
        '"1","0"\n"0,5","-0,25"\n',
        "1, 0,\n1/2, -25%,  # a remark\n",
        ",0,1\n0,1.0,0.0\n1,0.5,-0.25\n",
        ";;\n;1;0\n;0,5;-0,25\n",
        "name,x,y,note\nleft,1,0,checked\nright,0.5,-0.25,\n",
    ],
)
def test_files_as_people_save_them(tmp_path, text):
    assert read(tmp_path, text).values.tolist() == [[1, 0], [0.5, -0.25]]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "holds no table"),
        ("x,y\n", "holds no table"),
        ("1,NaN,1\n", "row 1: nan in column 2"),
        ("nan,nan\n1,0\n", "row 1: nan in column 1"),
        ("#N/A,#N/A\n1,0\n", "row 1: '#N/A' in column 1"),
        ("x,y\n1,0\n1,oops\n", "row 2 (line 3): 'oops' in column 2"),
        ("x,y\n1,oops\n1,0\n", "but 'oops' in the first row"),
        (",0\n0,1\n1,1\n", "column 1 holds a number"),
        ("1,0,1\n1,,1\n", "row 2: column 2 is empty"),
        ("1,0\n0,5,0,25\n", "row 2: it has 4 cells"),
        ("0.5;1,234\n", "both points and commas"),
        ("0,1,2\n0.5,0.5,0.5\n", "may be the columns' names"),
        ("1,1/0\n", "column 2 is not a finite number"),
    ],
)
def test_what_is_wrong_or_ambiguous_is_named(tmp_path, text, message):
    with pytest.raises(BadInput, match=re.escape(message)):
        read(tmp_path, text)


def test_columns_are_matched_by_name(tmp_path):
    points, gains = read(tmp_path, "x,y\n1,0\n"), read(tmp_path, "Y,X\n0.25,0.75\n")
    assert gains.ordered_like(points).values.tolist() == [[0.75, 0.25]]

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
        "1 0\n0,5 -0,25\n",
        "| x | y |\n|---|---|\n| 1 | 0 |\n| 0.5 | -0.25 |\n",
        "id,x,y\n1,1,0\n2,0.5,-0.25\n",
        "x,y,Point ID\n1,0,107\n0.5,-0.25,31\n",
        "name,round,x,y\nleft,1,1,0\nright,2,0.5,-0.25\n",
        "x,y,round\n1,0,1\n0.5,-0.25,2\n",
        "#,x,y\n1,1,0\n2,0.5,-0.25\n",
        "t,arm 1,arm 2\n0,1,0\n1,0.5,-0.25\n",
        '"x" "y"\n"1" 1 0\n"2" 0.5 -0.25\n',
        '"V1" "V2"\n"left" 1 0\n"right" 0.5 -0.25\n',
        '"","x","y"\n"1",1,0\n"2",0.5,-0.25\n',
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
        ("0,1\n1.0,0.0\n0.5,-0.25\n", "row 1: 0, 1 may be the columns' names"),
        ("0\n1.0\n0.5\n", "may be the columns' names"),
        ("1,2,3\n1,0,0\n", "may be the columns' names"),
        ("trial,x,y\n1,1,0\n2,0,1\n", "column 1 may number the rows"),
        ("1,1,0\n2,0,1\n3,0.5,0.5\n", "column 1 may number the rows"),
        ('"x" "y"\n"3" 1 0\n"7" 0 1\n', "column 1 has no heading"),
        (",x,y\n0,1,0\n5,0,1\n", "column 1 has no heading"),
        ("name,x\na,1\nb,0.5\nTotal,1.5\n", "row 3 (line 4): 'Total' marks a summary"),
        ("$1,$0\n1,0\n", "row 1: '$1' in column 1"),
        ("½,¼\n1,0\n", "row 1: '½' in column 1"),
        ("sqrt(2)/2,pi/4\n1,0\n", "row 1: 'sqrt(2)/2' in column 1"),
        ("TRUE,FALSE\n1,0\n", "row 1: 'TRUE' in column 1"),
        ("name,x\nleft,n/a\nright,1\n", "row 1 (line 2): 'n/a' in column 2"),
        ('"1,234",5\n', "1,234 may hold a decimal mark or one for thousands"),
        ("1.234;5\n", "1.234 may hold a decimal mark or one for thousands"),
        ("0,5\n0,05\n", "row 2: '05' looks like the end of a number"),
        ("x,y\n1,\n0.5,\n", "the column 'y' is empty"),
        ("1,1/0\n", "column 2 is not a finite number"),
    ],
)
def test_what_is_wrong_or_ambiguous_is_named(tmp_path, text, message):
    with pytest.raises(BadInput, match=re.escape(message)):
        read(tmp_path, text)


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("–0.5,–0.25\n1,0\n", [[-0.5, -0.25], [1, 0]]),
        ("0,1\n1,0\n", [[0, 1], [1, 0]]),
        ("0,1\n0.5,1\n", [[0, 1], [0.5, 1]]),
        ("0.0,1\n0.5,0.5\n", [[0, 1], [0.5, 0.5]]),
        ("Gains\n1,0\n2,0\n", [[1, 0], [2, 0]]),
        ("x,y\n0,0.5\n1,0.5\n2,0\n", [[0, 0.5], [1, 0.5], [2, 0]]),
        ("0,0\n1,0\n2,1\n", [[0, 0], [1, 0], [2, 1]]),
        ("Bonds,Index\n0.5,0.25\n", [[0.5, 0.25]]),
        ("1,234;0,5\n", [[1.234, 0.5]]),
    ],
)
def test_data_is_not_taken_for_headings_or_row_numbers(tmp_path, text, values):
    assert read(tmp_path, text).values.tolist() == values


def test_headings_that_match_only_in_part_are_refused(tmp_path):
    with pytest.raises(BadInput, match="'y' heads different columns"):
        read(tmp_path, "y,z\n1,0\n").ordered_like(read(tmp_path, "x,y\n1,0\n"))


def test_columns_are_matched_by_name(tmp_path):
    points, gains = read(tmp_path, "x,y\n1,0\n"), read(tmp_path, "Y,X\n0.25,0.75\n")
    assert gains.ordered_like(points).values.tolist() == [[0.75, 0.25]]

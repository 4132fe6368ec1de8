import csv
import io

import pytest

CELL = "Blogs said the dam burst.\nPolice said, however, it did not.\n12,000 left, or more, they said.\nIt rained"


def table(rows, separator=","):
    file = io.StringIO()
    csv.writer(file, delimiter=separator, lineterminator="\n").writerows(rows)
    return file.getvalue()


def texts(items):
    return [item if isinstance(item, str) else item[1] for item in items]


@pytest.mark.parametrize("separator", ",;\t")
def test_a_cut_anywhere_in_a_cell_invents_nothing(read, separator):
    content = table([["id", "date", "text"], [1, "2024", "It stood."], [2, "2024", CELL]], separator)
    for end in range(content.index('"') + 1, content.rindex('"')):
        whole, fault = texts(read("a.csv", content[:end]))
        assert whole == "It stood." and fault.startswith("a.csv, line 3: ") and "cut short" in fault


@pytest.mark.parametrize("third", ['The screen is 12"', "The screen is big."])
def test_a_stray_quote_costs_only_its_row(read, third):
    fault, *rest = texts(read("a.csv", f'id,text\n1,"The dam fell.\n2,He left.\n\n3,{third}\n4,"A, b."\n'))
    assert fault.startswith("a.csv, line 2: ") and "stray quote" in fault
    assert rest == ["He left.", third, "A, b."]


@pytest.mark.parametrize("start", ['He said "no" today.', 'Today.\nHe said "no".'])
def test_the_paragraphs_of_a_broken_cell_are_not_rows(read, start):
    fault, last = texts(read("a.csv", f'id,text\n1,"{start}\nStill, it fell.\nHe said, "No."\nThe end."\n2,"A, b."\n'))
    assert f"Lines 2 to {5 + start.count(chr(10))} are left out" in fault and last == "A, b."


def test_many_stray_quotes_cost_only_their_rows(read):
    items = read("a.csv", "id,text\n" + "".join(f'{number},"It fell.\n-{number},It stood.\n' for number in range(500)))
    assert all("stray quote" in fault for fault in items[::2]) and texts(items[1::2]) == ["It stood."] * 500


@pytest.mark.parametrize(
    "cell",
    [CELL, "It fell.\nHowever, it stood.", "Floods.\n12,000 left.", "It fell.\nTags: a,b", 'He said "no" \nand left.'],
)
def test_a_cell_of_several_lines_is_not_taken_for_rows(read, cell):
    assert texts(read("a.csv", table([["id", "text"], [1, cell]]))) == [cell]


def test_quotes_in_unquoted_tab_separated_values_are_text(read):
    cells = [
        '"No comment," he said.',
        "It rained.",
        '"We won, he said.',
        "It fell.",
        'It is 12"',
        '"A',
        'He said "no".',
    ]
    assert texts(read("a.tsv", "id\ttext\n" + "".join(f"{id}\t{cell}\n" for id, cell in enumerate(cells)))) == cells

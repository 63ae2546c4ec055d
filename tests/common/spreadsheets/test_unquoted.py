from hypothesis import given
from hypothesis import strategies as st

from common.spreadsheets import iter_table


@given(st.text("aé,;\t \xa0\x0c\x1f\r\n"), st.sampled_from(",;\t"))
def test_text_without_quotes_gives_the_rows_that_the_csv_module_does(text, separator):
    *quoted, _ = iter_table(f'{text}\n"x"', separator=separator)
    assert list(iter_table(text, separator=separator)) == quoted

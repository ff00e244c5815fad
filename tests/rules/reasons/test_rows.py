import pytest

from theseus_guard.rules.reasons import cues, foreign_cues, tickets
from theseus_guard.rules.reasons.rows import Rows

TABLES = {
    name: table
    for module in (cues, foreign_cues, tickets)
    for name, table in vars(module).items()
    if isinstance(table, Rows)
}


@pytest.mark.parametrize("name", TABLES)
def test_each_row_fires_on_its_example_and_the_table_is_quiet_on_the_other(name):
    table = TABLES[name]
    for row in table.rows:
        assert Rows(row, around=table.around).fires_on(row.fires), row
        assert table.fires_on(row.fires), row
        assert not table.fires_on(row.quiet), row

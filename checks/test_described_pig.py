from parlour.catalog import pig_solo
from parlour.policies.describe.descriptions import describe


def test_solo_pig_is_a_table_of_thresholds_where_best_play_goes():
    description = describe(pig_solo())
    assert description.covers == "reached"
    assert "hold if bank <= 20 and turn >= 19" in description.lines
    assert description(moves=("roll", "hold"), bank=47, turn=22) == "roll"

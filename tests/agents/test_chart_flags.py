"""Charts whose columns of yes and no say whether a hand is hard, soft or a pair."""

import pandas
import pytest

from pitboss import InputError, Rules
from pitboss.agents.charts.chart import ROWS
from pitboss.agents.charts.reader import read_chart
from tests.support import DATA

RULES = Rules("LS")
FILE = DATA / "charts" / "basic-s17.csv"
BASIC = read_chart(FILE, RULES).cells
WIDE = pandas.read_csv(FILE).drop(columns="hand")
HANDS = pandas.DataFrame(
    {"total": row.total[0], "soft": row.total[1], "pair": row.kind == "pair"} for row in ROWS
)


def wide(hands):
    return hands.join(WIDE)


def flags_last(hands):
    return hands[["total"]].join(WIDE).join(hands.drop(columns="total"))


def long(hands):
    cells = WIDE.stack().rename_axis([None, "dealer"]).rename("action")
    return hands.join(cells.reset_index("dealer")).reset_index(drop=True)


@pytest.fixture(params=[wide, flags_last, long])
def read(request, tmp_path):
    def save_and_read(hands, **options):
        request.param(hands).to_csv(tmp_path / "mine.csv", **{"index": False, **options})
        return read_chart(tmp_path / "mine.csv", RULES).cells

    return save_and_read


def spelled(yes, no):
    return HANDS.assign(**{c: HANDS[c].map({True: yes, False: no}) for c in ("soft", "pair")})


@pytest.mark.parametrize(
    ("yes", "no"),
    [(True, False), ("TRUE", "FALSE"), ("T", "F"), (1, 0), (1.0, 0.0), ("yes", "no"), (1, None)],
)
@pytest.mark.parametrize("soft", ["soft", "ace", "Usable ace", "isSoft"])
def test_flags_are_read_however_they_are_spelled(read, yes, no, soft):
    assert read(spelled(yes, no).rename(columns={"soft": soft})) == BASIC


HARD = HANDS.assign(hard=~HANDS.soft).drop(columns="soft")
ONE_OF_THREE = HANDS.assign(hard=~HANDS.soft & ~HANDS.pair, soft=HANDS.soft & ~HANDS.pair)


@pytest.mark.parametrize("hands", [HARD, ONE_OF_THREE, ONE_OF_THREE.drop(columns="soft")])
def test_a_hand_that_is_not_hard_is_soft_or_a_pair(read, hands):
    assert read(hands, index=True) == BASIC


@pytest.mark.parametrize("hands", [HANDS, HARD])
def test_flags_tell_aces_from_sixes_in_any_order(read, hands):
    assert read(hands.sort_values("total")) == BASIC


@pytest.mark.parametrize("nothing", ["NA", "#N/A", "NaN", "<NA>", "NULL", ""])
def test_a_flag_that_does_not_apply_says_nothing(read, nothing):
    hands = HANDS.assign(soft=HANDS.soft.mask(HANDS.pair), pair=HANDS.pair.where(HANDS.pair))
    assert read(hands, na_rep=nothing) == BASIC


@pytest.mark.parametrize("layout", [wide, long])
@pytest.mark.parametrize("hands", [HANDS, HARD])
def test_a_workbook_has_real_booleans(tmp_path, layout, hands):
    layout(hands).to_excel(tmp_path / "mine.xlsx")
    assert read_chart(tmp_path / "mine.xlsx", RULES).cells == BASIC


@pytest.mark.parametrize(
    ("hands", "complaint"),
    [
        (HANDS.assign(hard=True), "marked as both hard and soft"),
        (HANDS.assign(soft=["maybe", *HANDS.soft[1:]]), "line 2: 'maybe' under 'soft' is not yes"),
        (HANDS.rename(columns={"soft": "hard"}), "a row is missing|disagrees"),
        (HANDS.rename(columns={"soft": "hard or soft"}), "cannot read the row|disagrees"),
    ],
)
def test_unclear_flags_are_refused(read, hands, complaint):
    with pytest.raises(InputError, match=complaint):
        read(hands)


def test_the_dealer_s_ace_is_no_flag(tmp_path):
    header = "hand,2,3,4,5,6,7,8,9,10,Ace\n"
    text = f"{FILE.read_text().replace('Rh', 'H')}Surrender\n{header}"
    (tmp_path / "mine.csv").write_text(f"{text}15{',N' * 8},Y,N\n16{',N' * 7},Y,Y,Y")
    assert read_chart(tmp_path / "mine.csv", RULES).cells == BASIC


@pytest.mark.parametrize("nothing", ["NA", "", "#N/A"])
@pytest.mark.parametrize("layout", [wide, long])
def test_each_kind_of_hand_may_have_its_own_column(tmp_path, layout, nothing):
    hands = pandas.DataFrame({row.kind: row.number} for row in ROWS)
    layout(hands).to_csv(tmp_path / "mine.csv", index=False, na_rep=nothing)
    assert read_chart(tmp_path / "mine.csv", RULES).cells == BASIC

import pytest

from theseus_guard.source.tokens import number, spelling


@pytest.mark.parametrize(
    ("spelled", "written"),
    [
        ("0.00001.", "0.00001 1e-05 1E-5 .000010 10.0e-6 0.000_01"),
        ("1500.", "1500.0 1500. 1.5e3 15e+2"),
        ("0.", "0.0 0e9 .0"),
        ("-0.5f.", "-0.5f -.50F -5e-1f"),
        ("1.5.e300", "1.5e300 15e299"),
        ("1500", "1500 1_500 1'500"),
        ("0x1e5", "0x1e5 0X1E5"),
        ("010", "010"),
    ],
)
def test_all_spellings_of_a_number_are_one_token(spelled, written):
    assert {spelling(number(one.encode())) for one in written.split()} == {spelled}

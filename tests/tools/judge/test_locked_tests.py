"""Each runner has its own way to say where a test is."""

import pytest

from theseus_guard.repo.workspace import Workspace
from theseus_guard.tools.judge import locked_tests
from theseus_guard.tools.judge.suite import read_report

FILES = {
    "app/tests/test_pay.py": "",
    "test_tax.py": "",
    "tests/test_tax.py": "",
    "web/cart.test.ts": "describe('the cart', () => { it('adds up', () => {}) })",
    "web/own.test.ts": "describe('mine', () => { it('adds up', () => {}) })",
    "pay/pay_test.go": "func TestFee(t *testing.T) {}",
    "src/test/java/shop/CartTest.java": "",
}
CASES = {
    'classname="tests.test_pay.TestFee" name="test_a[1.5]"': "app/tests/test_pay.py::TestFee::test_a",
    'classname="test_tax" name="test_a"': "test_tax.py::test_a",
    'classname="tests.test_tax" name="test_a"': "tests/test_tax.py::test_a",
    'classname="" name="tests.test_tax"': "tests/test_tax.py",
    'classname="cart.test.ts" name="the cart &gt; adds up"': "web/cart.test.ts::the cart > adds up",
    'classname="cart.test.ts" name="cart.test.ts"': "web/cart.test.ts",
    'classname="the cart adds up" name="the cart adds up"': "web/cart.test.ts::the cart adds up",
    'classname="mine adds up" name="mine adds up"': "web/own.test.ts::mine adds up",
    'classname="test" name="adds up"': "web/cart.test.ts::adds up",
    'classname="test" name="/export/web/cart.test.ts"': "web/cart.test.ts",
    'classname="example/shop/pay" name="TestFee/zero"': "pay/pay_test.go::TestFee",
    'classname="shop.CartTest" name="addsUp"': "src/test/java/shop/CartTest.java::addsUp",
    'classname="test" name="made up"': "::made up",
}


def test_the_file_of_each_case(repo):
    repo.commit(FILES)
    with Workspace(str(repo.path)) as workspace:
        finder = locked_tests.Finder(workspace.snapshot("HEAD"), ["web/cart.test.ts"])
        for attributes, expected in CASES.items():
            (case,) = read_report(f"<s><testcase {attributes}/></s>".encode(), "/export").values()
            assert str(finder.test_of(case)) == expected


@pytest.mark.parametrize(
    ("required", "ran", "missing"),
    [
        ("a:x a:y", "a:x b:y", "a:y"),
        ("a: a:x", "a:x", ""),
        ("a: a:x", "b:x", "a:x"),
        ("a:", "b:x", "a:"),
    ],
)
def test_which_did_not_run(required, ran, missing):
    def tests(text):
        return [locked_tests.Test(*word.split(":")) for word in text.split()]

    assert locked_tests.not_run(tests(required), tests(ran)) == tests(missing)

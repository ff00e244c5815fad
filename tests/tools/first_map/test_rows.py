import pytest

from theseus_guard import patterns
from theseus_guard.area_map import UNMAPPED, Area, AreaMap
from theseus_guard.tools.first_map.offers import Unit, obeyed_bans, obeyed_layers
from theseus_guard.tools.first_map.rows import first_rows


def files(**counts):
    """`a__b=2` gives two files in a/b."""
    return [f"{folder.replace('__', '/')}/m{n}.ts" for folder, count in counts.items() for n in range(count)]


def map_of(sources, packages):
    rows = first_rows(sources, packages)
    return AreaMap([Area(row.name, tuple(map(patterns.translate, row.paths)), row.loose) for row in rows])


CASES = {
    "top folders": (files(api=1, core=1), {}, {"api/x/new.ts": "api", "jobs/new.ts": UNMAPPED}),
    "one package": (
        [*files(src__api=3, src__db=3), "src/log.ts"],
        {"": "@firm/shop"},
        {"src/api/m0.ts": "api", "src/log.ts": "shop", "src/new/a.ts": "shop", "jobs/new.ts": "shop"},
    ),
    "folder that holds nearly all": (
        files(shop__api=5, shop__db=5),
        {},
        {"shop/db/m0.ts": "db", "shop/new.ts": "shop", "new.ts": UNMAPPED},
    ),
    "folder that holds most": (
        files(shop__api=4, shop__db=3, tools=3),
        {},
        {"shop/db/m0.ts": "shop/db", "shop/new.ts": "shop", "tools/m0.ts": "tools"},
    ),
    "only a large package is opened": (
        files(apps__web__src__pages=20, apps__web__src__lib=15, libs__ui__src__a=5, libs__ui__src__b=5),
        {"": "all", "apps/web": "web", "libs/ui": "ui"},
        {
            "apps/web/src/lib/m0.ts": "web/lib",
            "apps/web/src/new/a.ts": "web",
            "libs/ui/src/a/m0.ts": "ui",
            "libs/new/a.ts": UNMAPPED,
        },
    ),
    "file that heads a folder": ([*files(src__db=2, src__web=2), "src/db.rs"], {}, {"src/db.rs": "db"}),
    "names that clash": (
        files(pay__impl=1, cart__impl=1),
        {"pay/impl": "", "cart/impl": ""},
        {"pay/impl/m0.ts": "pay/impl", "cart/impl/m0.ts": "cart/impl"},
    ),
    "script without a suffix, and a dot folder": (
        ["run", "a/m.ts", ".ci/x.ts"],
        {},
        {"run": "root", "b/new.ts": UNMAPPED, ".ci/x.ts": UNMAPPED},
    ),
    "folder with a wildcard in its name": (files(**{"[id]": 1, "i": 1}), {}, {"[id]/m0.ts": "[id]", "i/m0.ts": "i"}),
}


@pytest.mark.parametrize("name", CASES)
def test_area_of_a_file(name):
    sources, packages, expected = CASES[name]
    area_map = map_of(sources, packages)
    assert {path: area_map.area_of(path) for path in expected} == expected


@pytest.mark.parametrize("folder", ["p{}", "crates/p{}", "g{0}/p{0}", "g{0}/a g{0}/b", "src/p{}"])
@pytest.mark.parametrize("are_packages", [True, False])
def test_many_folders_give_twenty_rows_at_most_and_all_are_claimed(folder, are_packages):
    folders = [one for n in range(45) for one in folder.format(n).split()]
    sources = files(**dict.fromkeys(folders, 6))
    area_map = map_of(sources, dict.fromkeys(folders, "") if are_packages else {})
    assert len(area_map.names) <= 20
    assert UNMAPPED not in map(area_map.area_of, sources)


def test_many_small_packages_leave_room_for_the_main_code():
    samples = {f"samples/s{n}": "" for n in range(30)}
    sources = files(src__api=40, src__db=40, **dict.fromkeys(samples, 2))
    assert map_of(sources, samples | {"": "shop"}).names == ["samples/*", "api", "db", "shop"]


def test_packages_that_share_a_row_stay_apart():
    packages = {f"crates/p{n}": "" for n in range(30)}
    sources = files(**dict.fromkeys(packages, 1))
    assert len(set(map(map_of(sources, packages).area_of, sources))) == 30


@pytest.mark.parametrize(("size", "has_a_row"), [(4, False), (5, True)])
def test_past_ten_rows_a_folder_needs_five_files(size, has_a_row):
    sources = files(**{f"src/p{n}": 9 for n in range(10)}, src__small=size)
    assert ("small" in map_of(sources, {}).names) == has_a_row


def test_layers_put_a_cycle_in_one_row():
    links = {"cli": {"web", "log"}, "web": {"db"}, "db": {"web", "log"}, "jobs": {"log"}}
    assert obeyed_layers(links) == [["cli"], ["db", "jobs", "web"], ["log"]]
    assert obeyed_layers({"a": {"b"}, "b": {"a"}}) == []


def test_bans_leave_out_what_is_imported_or_in_another_language():
    web, server = Unit("web", ["web/pages", "web"], {"js"}), Unit("server", ["server/db", "server"], {"js"})
    bans = obeyed_bans([web, server, Unit("tools", ["tools"], {"go"})], {"server": {"web/pages"}})
    assert bans == [(web, [server])]

import pytest

from theseus_guard.source.languages.python.roots import declared_roots
from theseus_guard.source.manifests import json_without_comments, read_json, read_toml
from theseus_guard.source.packages import are_shipped_apart, manifests_allow, package_of
from trees import TextTree

CORE = {
    "package.json": '{"name": "@shop/core"}',
    "pyproject.toml": '[project]\nname = "Shop_Core"',
    "Cargo.toml": '[package]\nname = "shop_core"',
    "go.mod": "module e.invalid/core",
    "composer.json": '{"name": "shop/core"}',
    "pom.xml": '<project xmlns="urn:pom"><artifactId>core</artifactId></project>',
}
FAMILIES = {"package.json": "javascript", "pyproject.toml": "python", "Cargo.toml": "rust", "go.mod": "go"}
FAMILIES |= {"composer.json": "php", "pom.xml": "java"}
POM = "<project><artifactId>web</artifactId><{0}><dependency><artifactId>core</artifactId></dependency></{0}></project>"
WEB = '[project]\nname = "web"\n'


@pytest.mark.parametrize(
    ("file_name", "text", "depends"),
    [
        ("package.json", '{"name": "web", "devDependencies": {"@shop/core": "*"}}', True),
        ("package.json", '{"author": {"name": "x"}, "name": "web", "description": "not @shop/core"}', False),
        ("pyproject.toml", WEB + 'dependencies = ["shop.core[all]>=1"]', True),
        ("pyproject.toml", WEB + '[dependency-groups]\ndev = ["shop-core"]', True),
        ("pyproject.toml", '[tool.poetry]\nname = "web"\n[tool.poetry.group.a.dependencies]\nshop-core = "*"', True),
        ("pyproject.toml", WEB + 'dependencies = ["shop-core-extras"]  # not shop-core', False),
        ("Cargo.toml", '[package]\nname = "web"\n[target.x.dependencies]\nc = {package = "shop-core"}', True),
        ("Cargo.toml", '[package]\nname = "web"\n[workspace.dependencies]\nshop_core = "1"', False),
        ("go.mod", "module e.invalid/web\nrequire (\n\te.invalid/core v0.0.0\n)", True),
        ("composer.json", '{"name": "shop/web", "require": {"shop/core": "*"}}', True),
        ("pom.xml", POM.format("dependencies"), True),
        ("pom.xml", POM.format("dependencyManagement"), False),
        ("go.mod", "module e.invalid/web\nrequire e.invalid/core/sdk v1.0.0", False),
    ],
)
def test_only_a_declared_dependency_joins_two_packages(file_name, text, depends):
    tree, family = TextTree({f"web/{file_name}": text, f"core/{file_name}": CORE[file_name]}), FAMILIES[file_name]
    assert manifests_allow(tree, "web/src/a", "core/b", family) == depends
    assert are_shipped_apart(tree, "core/b", "web/src/a", family) != depends
    assert not manifests_allow(tree, "core/b", "web/src/a", family)
    assert manifests_allow(tree, "web/a", "web/src/b", family)


def project(*references, tag="ProjectReference"):
    return "<Project>" + "".join(f'<{tag} Include="{path}" />' for path in references) + "</Project>"


@pytest.mark.parametrize(
    ("files", "sees"),
    [
        ({"Web/Web.csproj": project("..\\Core\\Core.csproj")}, True),
        ({"Web/Web.csproj": project("../Db/Db.csproj"), "Db/Db.csproj": project("$(Root)Core/Core.csproj")}, True),
        ({"Web/Web.csproj": project(), "Directory.Build.props": project("Core/Core.csproj")}, True),
        ({"Web/Web.csproj": project("Core", tag="PackageReference")}, True),
        ({"Web/Web.csproj": project("..\\Core\\Money.cs", tag="Compile")}, True),
        ({"Web/Web.csproj": project("../*/*.csproj")}, True),
        ({"Web/Web.csproj": "<Project"}, True),
        ({"Web/Web.csproj": project("../Db/Db.csproj"), "Db/Db.csproj": project("../Web/Web.csproj")}, False),
        ({"Web/Web.csproj": '<Project><!-- <ProjectReference Include="Core.csproj" /> --></Project>'}, False),
    ],
)
def test_dotnet_project_sees_what_its_references_reach(files, sees):
    assert manifests_allow(TextTree(files | {"Core/Core.csproj": project()}), "Web/A.cs", "Core/B.cs", "csharp") == sees


def test_setup_script_marks_a_package_only_outside_one():
    tree = TextTree({"a/setup.py": "", "a/shop/setup.py": "", "a/shop/__init__.py": ""})
    assert package_of(tree, "a/shop/x.py", "python").folder == "a"


def test_file_outside_every_package_may_import_one_but_not_the_reverse():
    tree = TextTree({"web/pyproject.toml": WEB})
    assert package_of(tree, "tools/a.py", "python") is None
    assert manifests_allow(tree, "tools/a.py", "web/b.py", "python")
    assert not manifests_allow(tree, "web/b.py", "tools/a.py", "python")


@pytest.mark.parametrize("text", ["", "[]", "{", '{"name": 3, "dependencies": [1]}', "name = = 1", "project = 3"])
@pytest.mark.parametrize("file_name", CORE)
def test_broken_manifest_is_a_package_without_a_name(file_name, text):
    assert package_of(TextTree({file_name: text}), "a", FAMILIES[file_name]) == ("", "", frozenset(), file_name)


def test_json_may_have_comments_and_trailing_commas():
    text = '\ufeff{"a": "x // ,]", /* "b": 1 */ "c": [1, // d\n],}'
    assert read_json(text) == {"a": "x // ,]", "c": [1]}
    assert json_without_comments(text).index('"c"') == text.index('"c"')
    assert read_toml("a = [") == {}


@pytest.mark.parametrize(
    ("file_name", "text", "roots"),
    [
        ("pyproject.toml", '[tool.setuptools.package-dir]\n"" = "lib"', ["lib"]),
        ("pyproject.toml", '[tool.hatch.build]\nsources = {"lib" = ""}', ["lib"]),
        ("pyproject.toml", '[tool.mypy]\nmypy_path = "a:b"', ["a", "b"]),
        ("pyproject.toml", '[tool.uv.sources]\nshop = {path = "lib/shop"}', []),
        ("pyproject.toml", '[project]\ndescription = """\nwhere = "lib"\n"""', []),
        (
            "setup.cfg",
            "[options]\npackage_dir =\n    shop = lib/shop\n[options.packages.find]\nwhere = a",
            ["a", "lib"],
        ),
        ("setup.cfg", "no section", []),
        ("setup.py", 'setup(name=NAME, packages=find_packages(where="lib"), x="\\d")', ["lib"]),
        ("setup.py", "print 'where'", []),
    ],
)
def test_roots_of_a_python_project(file_name, text, roots):
    assert declared_roots(file_name, text) == roots

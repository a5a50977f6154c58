import json
import os
import re
import subprocess
import sys
from pathlib import Path

import jsonschema
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from squiggle.legibility.fixes import apply_fixes
from squiggle.legibility.review import Review
from squiggle.legibility.sources import read_sources
from support.commits import commit, git
from support.running import App

IMPORTS = "import { FlatList, Pressable, SectionList, Text, View } from 'react-native';\n"


def review(files, packages=("expo-router",)):
    return Review({name: (IMPORTS + text).encode() for name, text in files.items()}, packages)


def screen(jsx, more=""):
    return {
        "app/index.tsx": f'export default function Home() {{ return <View testID="home">{jsx}</View>; }}'
        f"\n{more}"
    }


def found(files, kind, **options):
    return [each for each in review(files, **options).sheet.findings() if each.kind == kind]


ROW = "<Pressable onPress={go} />"


@pytest.mark.parametrize(
    ("jsx", "more", "fixes"),
    [
        ("<Pressable><Text>Sign in</Text></Pressable>", "", ['"home-sign-in"']),
        ("<Pressable><Text>Café &amp; thé</Text></Pressable>", "", ['"home-cafe"']),
        ("<Pressable onPress={handleBuy}><Text>購入</Text></Pressable>", "", ['"home-buy"']),
        (ROW * 2 + '<Text testID="home-go-2" />', "", ['"home-go"', '"home-go-3"']),
        ("<Text onPress={go}>Terms</Text><Text>Plain</Text>", "", ['"home-terms"']),
        ('<Pressable {...handlers} /><Pressable testID={id} /><Pressable testID="a" />', "", []),
        (f"{{rows.map((row) => <View key={{row.id}}>{ROW}</View>)}}", "", ["{`home-go.${row.id}`}"]),
        (f"{{rows.map((row, i) => {ROW})}}", "", ["{`home-go.${i}`}"]),
        (f"{{rows.map((row) => {ROW})}}", "", [None]),
        (f"{{rows.map((row) => <View key={{Math.random()}}>{ROW}</View>)}}", "", [None]),
        (f"{{as.map((a, i) => a.map((b, j) => {ROW}))}}", "", ["{`home-go.${i}.${j}`}"]),
        (f"{{as.map((a, i) => a.map((b, i) => {ROW}))}}", "", [None]),
        (
            f"<FlatList keyExtractor={{(it) => String(it.sku)}} renderItem={{({{ item: p }}) => {ROW}}} />",
            "",
            ["{`home-go.${p.sku}`}"],
        ),
        (f"<FlatList renderItem={{({{ index }}) => {ROW}}} />", "", ["{`home-go.${index}`}"]),
        (f"<SectionList sections={{s}} renderItem={{({{ index }}) => {ROW}}} />", "", [None]),
        (f"<Grid>{{(item) => {ROW}}}</Grid>", "", [None]),
        ("<FlatList renderItem={Row} />", f"const Row = ({{ index }}) => {ROW};", ["{`row-go.${index}`}"]),
        (
            "{all.map((each) => <Row key={each.id} product={each} />)}",
            f"const Row = memo(({{ product }}) => {ROW});",
            ["{`row-go.${product.id}`}"],
        ),
        (
            '<Row title="A" /><Row title="B" />',
            f"const Row = (props) => {ROW};",
            ["{`row-go.${props.title}`}"],
        ),
        ('<Row title="A" /><Row title="A" />', f"const Row = ({{ title }}) => {ROW};", [None]),
        ("{on ? <Row /> : <Row />}", f"const Row = () => {ROW};", ['"row-go"']),
        ("<Any />", f"const Row = () => {ROW}; const Any = Platform.select({{ web: Row }});", [None]),
        (f"{{rows.reduce((all, row) => [...all, {ROW}], [])}}", "", [None]),
        (f"{{rows.reduce((all, row, i) => [...all, {ROW}], [])}}", "", ["{`home-go.${i}`}"]),
        (
            "{rows.map((r, i) => <View><Pressable key={r.on} onPress={go} /></View>)}",
            "",
            ["{`home-go.${i}`}"],
        ),
        (f"{{as.map((a, i) => a.map((b, j) => {{ const i = b.i; return {ROW}; }}))}}", "", [None]),
        (
            '<Row title="A" /><Row title="B" />',
            f"function Row(props) {{ if (props.on) return {ROW}; const {{ title }} = props; }}",
            [None],
        ),
        ("<Row />", f"function Row() {{ do all.push({ROW}); while (more()); }}", [None]),
        ("<Row />", f"function Row() {{ const it = {ROW}; return <>{{it}}{{it}}</>; }}", [None]),
        ("<Row />", f"function Row() {{ const it = {ROW}; return all.map(() => <>{{it}}</>); }}", [None]),
        (
            "<Row />",
            f"function Row() {{ const it = {ROW}; return a ? <>{{it}}</> : <>{{it}}</>; }}",
            ['"row-go"'],
        ),
        ("<Tree />", f"const Tree = () => <View>{ROW}{{deep && <Tree />}}</View>;", [None]),
    ],
)
def test_ids_are_unique_or_left_to_a_person(jsx, more, fixes):
    expected = [fix and f"testID={fix}" for fix in fixes]
    assert [each.fix for each in found(screen(jsx, more), "no-selector")] == expected


@pytest.mark.parametrize(
    ("declared", "fixable"),
    [
        ("{ testID?: string }", True),
        ("PressableProps & { title: string }", True),
        ("Omit<ComponentProps<typeof Pressable>, 'style'>", True),
        ("Own", True),
        ("{ onPress(): void }", False),
        ("Omit<PressableProps, 'style' | 'testID'>", False),
        ("Pick<PressableProps, 'onPress'>", False),
        ("{ inner?: PressableProps }", False),
    ],
)
def test_a_wrapper_is_fixed_where_it_is_used_if_its_type_allows(declared, fixable):
    files = screen('<Action title="Pay" />', "import { Action } from '@/ui';") | {
        "src/ui/Action.tsx": "import type { PressableProps } from 'react-native';\n"
        "interface Own extends PressableProps {}\n"
        f"export function Action({{ title, ...rest }}: {declared})"
        '{ return <Pressable role="button" {...rest} />; }'
    }
    (finding,) = review(files).sheet.findings()
    assert (finding.file, finding.fix) == ("app/index.tsx", 'testID="home-pay"' if fixable else None)


def test_a_screens_id_goes_on_its_outermost_view():
    page = "export default () => <View>{all.map((it) => { return <Text>{it}</Text>; })}</View>;"
    assert [each.name for each in review({"app/index.tsx": page}).fixes] == ["View"]


def test_other_checkouts_and_ignored_files_are_not_read(tmp_path):
    for name in ("package.json", "App.tsx", "a-submodule/A.tsx", "generated/B.tsx"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    (tmp_path / ".gitignore").write_text("generated")
    for folder in (tmp_path / "a-submodule", tmp_path):
        git(folder, "init")
        commit(folder, "Start")
    assert list(read_sources(tmp_path, pytest.fail)) == ["App.tsx"]


@pytest.mark.skipif(sys.platform == "darwin", reason="APFS refuses such a name")
def test_a_name_that_no_report_can_hold_is_left_out(tmp_path):
    (tmp_path / os.fsdecode(b"caf\xe9.tsx")).touch()
    warnings = []
    assert read_sources(tmp_path, warnings.append) == {}
    assert warnings == ["caf?.tsx is not scored: its name is not UTF-8."]


def test_an_id_that_flows_may_use_is_never_displaced():
    fallback = 'const Buy = ({ testID = "buy" }: { testID?: string }) => <Pressable testID={testID} />;'
    touchable = "import { TouchableWithoutFeedback as T } from 'react-native';"
    assert not review(screen('<Buy /><T><View testID="in" /></T>', fallback + touchable)).fixes


@pytest.mark.parametrize(
    ("jsx", "more", "count"),
    [
        ('<Text testID="a" /><Text testID="a" />', "", 1),
        ('{rows.map(() => <Text testID="a" />)}', "", 1),
        ("<Tag /><Tag />", 'const Tag = () => <Text testID="a" />;', 1),
        ("<Tag />", 'const Tag = () => <Text testID="home" />;', 1),
        ('{on ? <Text testID="a" /> : <Text testID="a" />}', "", 0),
        ('{on && <Text testID="a" />}{off && <Text testID="a" />}', "", 0),
        ('{rows.map((row) => row.chosen && <Text testID="a" />)}', "", 0),
        ("<Tag />", 'function Tag() { if (on) return <Text testID="a" />; return <Text testID="a" />; }', 0),
    ],
)
def test_duplicates(jsx, more, count):
    assert len(found(screen(jsx, more), "duplicate-handle")) == count


@pytest.mark.parametrize(
    ("props", "small"),
    [
        ("style={{ height: 43 }}", True),
        ("style={{ height: 44, width: 44 }}", False),
        ("style={({ pressed }) => [styles.icon, pressed && { opacity: 0.5 }]}", True),
        ("style={styles.icon} hitSlop={9}", True),
        ("style={styles.icon} hitSlop={10}", False),
        ("style={styles.icon} hitSlop={{ top: 10, bottom: 10 }}", True),
        ("style={styles.icon} hitSlop={theme.slop}", False),
        ("style={[styles.icon, { minWidth: 44, minHeight: 48 }]}", False),
        ("style={[styles.icon, style]}", False),
    ],
)
def test_small_targets(props, small):
    sheet = "const SIDE = 24; const styles = StyleSheet.create({ icon: { width: SIDE, height: 24 } });"
    assert bool(found(screen(f"<Pressable {props} />", sheet), "small-target")) == small


def test_roles():
    jsx = '<Pressable />\n<Pressable role="tab" /><Pressable accessible={false} />'
    jsx += "<Link asChild><Pressable /></Link>"
    assert [each.line for each in found(screen(jsx), "missing-role")] == [2]


def test_screens_and_scores():
    page = "export default function Page() {{ return {}; }}".format
    reviewed = review(
        {
            "app/(tabs)/index.tsx": page(f"<View><Text>Shop</Text>{ROW}</View>"),
            "app/order/[id].tsx": page("<View><Text>{order.name}</Text></View>"),
            "app/old.tsx": page('<Redirect href="/" />'),
            "app/_layout.tsx": page('<Pressable testID="menu" role="button" />'),
        }
    )
    scores = reviewed.sheet.scores()
    assert {each.screen: each.score for each in scores.screens} == {"/": 60, "/order/[id]": 0}
    assert scores.score == 55
    (generated,) = (each for each in reviewed.sheet.findings() if each.kind == "generated-text")
    assert (generated.screens, generated.fix) == (["/order/[id]"], 'testID="page-screen"')


@pytest.mark.parametrize(
    "navigator",
    [
        'const App = () => <S.Navigator><S.Screen name="Cart" component={Basket} /></S.Navigator>;',
        'const App = () => <S.Navigator><S.Screen name="Cart">{() => <Basket />}</S.Screen></S.Navigator>;',
        "const S = createStackNavigator({ screens: { Cart: { screen: Basket } } });",
    ],
)
def test_react_navigations_screens(navigator):
    files = {
        "App.js": f"import Basket from './src/Basket';\n{navigator}",
        "src/Basket.js": f"export default class extends Component {{ render() {{ return {ROW}; }} }}",
    }
    (finding,) = found(files, "no-selector", packages=())
    assert (finding.screens, finding.fix) == (["Cart"], 'testID="basket-go"')


def test_a_route_that_exports_another_files_screen():
    files = {
        "app/cart.tsx": "export { Basket as default } from '~/features/basket';",
        "src/features/basket/Basket.tsx": f"export const Basket = () => {ROW};",
    }
    assert [each.screens for each in found(files, "no-selector")] == [["/cart"]]


def test_files_that_pass_a_name_round_in_circles():
    files = {f"src/{number}.js": "export { Row } from './gone';" for number in range(30)}
    files |= screen("<Row />", "import { Row } from './gone';") | {
        "Row.js": f"export const Row = () => {ROW};"
    }
    assert [each.screens for each in found(files, "no-selector")] == [["/"]]


def test_an_insertion_follows_the_tags_layout():
    files = screen("<Pressable\n\t\tonPress={go}\n\t/><Pressable/><Pressable /* why */ onPress={go} />")
    (after,) = apply_fixes(review(files).fixes).values()
    assert b'<Pressable\n\t\ttestID="home-go"\n\t\tonPress' in after
    assert b'<Pressable testID="home-button"/><Pressable testID="home-go-2" /* why */ onPress' in after


@settings(max_examples=60)
@given(
    texts=st.lists(st.text("aé😀 ж&'", max_size=6), min_size=1, max_size=5),
    newline=st.sampled_from(["\n", "\r\n"]),
    bom=st.sampled_from(["", "\ufeff"]),
    gap=st.sampled_from([" ", "\n    "]),
)
def test_a_fix_only_adds_unique_ids_and_only_once(texts, newline, bom, gap):
    controls = "".join(f"<Pressable{gap}onPress={{go}}><Text>{text}</Text></Pressable>\n" for text in texts)
    source = (bom + "// é😀\n" + IMPORTS + screen(controls)["app/index.tsx"]).replace("\n", newline).encode()
    after = apply_fixes(Review({"app/index.tsx": source}, ["expo-router"]).fixes)
    added = re.compile(rb'testID="(home-[a-z\d-]+)"' + gap.replace("\n", newline).encode())
    assert added.sub(b"", after["app/index.tsx"]) == source
    assert len(set(added.findall(after["app/index.tsx"]))) == len(texts)
    assert not Review(after, ["expo-router"]).fixes


@pytest.fixture
def app(tmp_path):
    """In a subfolder of its repository, beside files that are not its own."""
    root = tmp_path / "apps" / "my äpp"
    page = IMPORTS + screen(f"/* 😀 */{ROW}")["app/index.tsx"]
    names = ("app/[id].tsx", "generated/a.tsx", "node_modules/a/index.js", "src/a.test.tsx", "../outside.tsx")
    files = dict.fromkeys(names, page) | {".gitignore": "generated/", ".squiggle/config.jsonc": "{}"}
    for name, text in (files | {"package.json": '{"dependencies": {"expo-router": "*"}}'}).items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text, encoding="utf-8")
    (root / "src/linked.tsx").symlink_to(root.parent / "outside.tsx")
    subprocess.run(["git", "init", "-q"], cwd=tmp_path, check=True)
    return App(root)


def test_the_command_previews_fixes_and_holds_a_floor(app):
    page = app.root / "app/[id].tsx"
    before = page.read_bytes()
    preview = app.json("legibility", "--fix", "--dry-run", "--min-score", 61, exits=1)
    assert (preview["files"], preview["score"], preview["fixes"]["scoreAfter"]) == (1, 60, 90)
    assert page.read_bytes() == before
    assert "Added 1 testID in 1 file" in app.cli("legibility", "--fix").stdout
    assert page.read_bytes() == before.replace(b"<Pressable", b'<Pressable testID="home-go"')
    assert app.json("legibility", "--fix", "--min-score", 90)["fixes"]["findings"] == []
    page.unlink()
    assert "no score" in app.json("legibility", "--min-score", 0, exits=2)["error"]["message"]


def test_sarif(app):
    app.json("legibility", "--sarif", "out/a.sarif")
    report = json.loads((app.root / "out/a.sarif").read_text())
    results = report["runs"][0]["results"]
    assert [each["ruleId"] for each in results] == ["no-selector", "missing-role"]
    place = results[0]["locations"][0]["physicalLocation"]
    assert place["artifactLocation"]["uri"] == "apps/my%20%C3%A4pp/app/%5Bid%5D.tsx"
    assert place["region"] == {"startLine": 2, "startColumn": 69, "endLine": 2, "endColumn": 79}
    if "SQUIGGLE_SAMPLES" not in os.environ:
        pytest.skip("needs the SARIF schema in SQUIGGLE_SAMPLES")
    schema = Path(os.environ["SQUIGGLE_SAMPLES"], "samples/schemas/sarif-2.1.0.schema.json")
    jsonschema.validate(report, json.loads(schema.read_text()))

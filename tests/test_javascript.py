"""The npm package, built and installed as the manual says, in Node and in Chromium."""

import functools
import json
import re
import shutil
import subprocess
import sys
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from importlib.util import find_spec
from pathlib import Path

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from playwright.sync_api import expect, sync_playwright
from samples import ARTICLE, CHROMIUM, SENTENCE, texts
from twins import random_net, texts_with_dictionaries

import cijie
from cijie.models.bundled_models import BUNDLED
from cijie.models.store import read_model, write_model
from cijie.text.dictionary import FIRM, HARD, SOFT, TaggedWord

pytestmark = pytest.mark.skipif(
    not (shutil.which("npm") and find_spec("ziglang")), reason="needs Node, npm and ziglang"
)

ROOT = Path(__file__).resolve().parents[1]
TSC = ROOT / "bindings/js/node_modules/.bin/tsc"
[MANUAL] = re.findall(
    r"^```js\n(.*?)^```", (ROOT / "docs/javascript.md").read_text("utf-8"), re.M | re.S
)
# Runs the body of a function of `cijie`, `given` and `kept`. All passes as JSON.
ANSWER = """async (request) => {
    const [body, given] = JSON.parse(request);
    const work = new (async () => {}).constructor("cijie", "given", "kept", body);
    const refusal = (error) => ({ [error.name]: error.message });
    const found = work(await import(PACKAGE), given, (globalThis.kept ??= {}));
    return JSON.stringify(await found.catch(refusal));
}"""
NODE_LOOP = f"""const PACKAGE = "cijie", answer = {ANSWER};
for await (const line of (await import("node:readline")).createInterface(process.stdin))
    console.log(await answer(line));"""
EVERY_OUTPUT = """
const { text, criterion, dictionaries, tagset, foldScript } = given;
const s = (kept[criterion] ??= await cijie.load({ criterion }));
if (!s.tagsets.length) await s.loadTagger();
for (const [options, words] of dictionaries) s.addWords(words, options);
const found = [s.cut(text), s.tokenize(text), s.cutForSearch(text), s.tag(text, tagset)];
found.push(s.terms(text, { foldScript }), s.locateTerms(text, { foldScript }));
for (const [, words] of dictionaries) s.removeWords(words);
return found;"""


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = tmp_path_factory.mktemp("project")
    build = [sys.executable, ROOT / "bindings/js/build.py", "-o", folder]
    tarball = subprocess.check_output(build, text=True).strip()
    (folder / "package.json").write_text('{"type": "module"}')
    install = [shutil.which("npm"), "install", "--offline", "--no-audit", "--silent", tarball]
    subprocess.run([*install, "--cache", folder / "cache"], cwd=folder, check=True)
    return folder


@pytest.fixture(scope="module")
def page(project):
    """The example page, from a static host."""
    if not CHROMIUM:
        pytest.skip("needs Chromium")
    handler = functools.partial(SimpleHTTPRequestHandler, directory=project)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as host, sync_playwright() as playwright:
        threading.Thread(target=host.serve_forever, daemon=True).start()
        flags = ["--disable-quic", "--disable-gpu"]
        page = playwright.chromium.launch(executable_path=CHROMIUM, args=flags).new_page()
        page.goto(f"http://127.0.0.1:{host.server_port}/node_modules/cijie/example.html")
        yield page
        host.shutdown()


@pytest.fixture(scope="module")
def node(project):
    command = ["node", "--input-type=module", "-e", NODE_LOOP]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "encoding": "utf-8"}
    with subprocess.Popen(command, cwd=project, **pipes) as process:

        def run(body, given=None):
            print(json.dumps([body, given]), file=process.stdin, flush=True)
            return json.loads(process.stdout.readline())

        yield run


@pytest.fixture(scope="module", params=["Node", "Chromium"])
def run(request):
    if request.param == "Node":
        return request.getfixturevalue("node")
    page, answer = request.getfixturevalue("page"), ANSWER.replace("PACKAGE", '"./index.js"')
    return lambda body, given=None: json.loads(page.evaluate(answer, json.dumps([body, given])))


def in_utf16(text, tokens, *fields):
    units = [0]
    for character in text:
        units.append(units[-1] + 1 + (character > "\uffff"))
    return [
        {"text": t.text, "start": units[t.start], "end": units[t.end]}
        | {name: getattr(t, name) for name in fields}
        for t in tokens
    ]


@settings(max_examples=60)
@given(
    texts_with_dictionaries() | st.tuples(texts, st.just([])),
    st.sampled_from([("ctb", "pku", True), ("UD", "upos", False), ("ctb", "UPOS", False)]),
)
@example(("\ufeff𠮷野😀a\ud800b軟體", [(HARD, [TaggedWord("𠮷野", "𠮷")])]), ("ctb", None, True))
@example((f"𠮷{ARTICLE}" * 30, []), ("ctb", "pku", True))
def test_every_output_is_pythons(run, case, options):
    # JavaScript cannot keep two halves of a pair apart.
    text = case[0].encode("utf-16", "surrogatepass").decode("utf-16", "surrogatepass")
    criterion, tagset, fold = options
    segmenter, dictionaries = cijie.Segmenter("open", criterion), []
    for strength, entries in case[1]:
        flags = {"soft": strength == SOFT, "firm": strength == FIRM}
        segmenter.add_words(entries, **flags)
        plain = [{"word": e, "tag": e.tag} if type(e) is TaggedWord else e for e in entries]
        dictionaries.append([flags, plain])
    given = {"text": text, "criterion": criterion, "tagset": tagset, "foldScript": fold}
    assert run(EVERY_OUTPUT, given | {"dictionaries": dictionaries}) == [
        segmenter.cut(text),
        in_utf16(text, segmenter.tokenize(text)),
        segmenter.cut_for_search(text),
        in_utf16(text, segmenter.tag(text, tagset), "tag"),
        segmenter.terms(text, fold_script=fold),
        in_utf16(text, segmenter.locate_terms(text, fold_script=fold), "position"),
    ]


@pytest.mark.parametrize("shape", [(16, 1, 2), (64, 2, 4), (80, 3, 4)])
def test_a_model_of_another_shape(node, project, shape):
    folder = project / f"width-{shape[0]}"
    stored = read_model(BUNDLED / "open")
    write_model(folder, stored.config, random_net(stored, *shape))
    body = "return (await cijie.load({ model: given[0] })).cut(given[1])"
    assert node(body, [str(folder), ARTICLE * 9]) == cijie.Segmenter(folder).cut(ARTICLE * 9)


@pytest.mark.parametrize(
    ("call", "error", "cause"),
    [
        ("s.cut('好'.repeat(5_000_001))", "CijieError", "the limit is 5000000"),
        ("s.cut(null)", "TypeError", "a string, not null"),
        ("s.tag('好')", "CijieError", "loadTagger"),
        ("s.terms('好', { fold_script: false })", "TypeError", "foldScript"),
        ("s.terms('好', null)", "TypeError", "give an object with foldScript"),
        ("s.addWords('学学习')", "TypeError", "an array"),
        ("s.addWords(['学学习', 5])", "TypeError", "not 5"),
        ("s.addWords(['学学习', '长'.repeat(1001)])", "CijieError", "over 1000 characters"),
        ("s.loadTagger(given)", "CijieError", "wrong kind"),
        ("cijie.load({ criterion: 'msr' })", "CijieError", "choose from ctb, ud"),
        ("cijie.load({ model: 'absent' })", "CijieError", "cannot read absent/config.json"),
        ("cijie.load({ model: `${given}/tagger/` })", "CijieError", "no usable model"),
    ],
)
def test_bad_input_gets_an_error_and_changes_nothing(run, call, error, cause):
    start = "const s = (kept.plain ??= await cijie.load());"
    folder = run("return globalThis.document ? 'open' : 'node_modules/cijie/open'")
    assert cause in run(f"{start} await {call}", folder)[error]
    assert run(f"{start} return s.cut(given)", SENTENCE) == cijie.cut(SENTENCE)


def test_the_first_missing_file_is_named_however_slow_it_is(node):
    body = """const real = fetch, absent = new Response("", { status: 404 });
    const delay = (url) => (url.endsWith("json") ? 50 : 0);
    globalThis.fetch = (url) => new Promise((done) => setTimeout(done, delay(url), absent));
    return cijie.load({ model: "http://127.0.0.1/m" }).finally(() => (globalThis.fetch = real));"""
    assert node(body) == {"CijieError": "cannot read http://127.0.0.1/m/config.json: HTTP 404"}


def test_a_text_at_the_limit_and_a_map_of_tags(node):
    body = """const s = await cijie.load({ words: new Map([["学学习", "nz"], ["们在", 5]]) });
    const last = s.tokenize("😀" + "\\u3000".repeat(4_999_997) + "好").at(-1);
    await s.loadTagger();
    return [last, s.tag(given)];"""
    tagged = cijie.Segmenter(words={"学学习": "nz", "们在": 5}).tag(SENTENCE)
    assert node(body, SENTENCE) == [
        {"text": "好", "start": 4_999_999, "end": 5_000_000},
        in_utf16(SENTENCE, tagged, "tag"),
    ]


def test_the_package_holds_open_alone_with_its_terms(project):
    package = project / "node_modules/cijie"
    weights = {path.relative_to(package) for path in package.rglob("*.safetensors")}
    assert weights == {Path("open/model.safetensors"), Path("open/tagger/model.safetensors")}
    for path in [*weights, "open/NOTICE"]:
        assert (package / path).read_bytes() == (BUNDLED / path).read_bytes()
    manifest = json.loads((package / "package.json").read_bytes())
    assert manifest["version"] == cijie.__version__
    assert {"MIT", "CC-BY-SA-4.0"} <= set(manifest["license"].split(" AND "))


def test_the_manuals_example(project):
    command = ["node", "--input-type=module", "-e", MANUAL]
    output = subprocess.check_output(command, cwd=project, encoding="utf-8")
    assert output.splitlines() == re.findall(r"; // (.*)", MANUAL)


@pytest.mark.skipif(not TSC.exists(), reason="needs `npm install --prefix bindings/js`")
def test_the_types_fit_the_manual_and_name_every_member(project, node):
    members = node("return Object.getOwnPropertyNames((await cijie.load()).constructor.prototype)")
    members = dict.fromkeys(set(members) - {"constructor"}, 0)
    program = f"""{MANUAL}
    const members: Record<keyof typeof segmenter, number> = {json.dumps(members)};
    segmenter.addWords([["中", "将"], {{ word: "云计算", tag: "nz" }}], {{ firm: true }});
    // @ts-expect-error
    segmenter.addWords("云计算");"""
    (project / "example.ts").write_text(program, "utf-8")
    options = ["--strict", "--noEmit", "--module", "nodenext", "--target", "es2022"]
    subprocess.run([TSC, *options, "example.ts"], cwd=project, check=True)


def test_the_example_page_searches_without_the_tagger(page):
    page.reload()
    page.get_by_role("searchbox").fill("账号 <b>")
    expect(page.locator("li").first.locator("mark")).to_have_text(["帳號"], timeout=60_000)
    expect(page.locator("li").first).to_have_text("忘記帳號或密碼時，請帶員工證到三樓重設。")
    fetched = page.evaluate("performance.getEntriesByType('resource').map(({ name }) => name)")
    assert sorted(url.partition("/cijie/")[2] for url in fetched) == [
        *["cijie.wasm", "core.js", "index.js", "open/config.json", "open/model.safetensors"]
    ]

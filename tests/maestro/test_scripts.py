import asyncio
import json

import psutil
import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer as Server

from squiggle.engine.scripts.runtime import ScriptError, Scripts
from squiggle.model.script_steps import Script


def evaluate(*codes, seconds=30, logs=None):
    """Each script's value or error, in one context. `URL` is a server that echoes requests."""

    async def echo(request):
        seen = {"method": request.method, "body": await request.text(), "a": request.headers.get("A")}
        return web.json_response(seen, status=404 if request.path == "/gone" else 200)

    async def main():
        app = web.Application()
        app.router.add_route("*", "/{any:.*}", echo)
        scripts, results = Scripts("web", "web-0"), []
        scripts.copied_text = "$6.00 é"
        async with Server(app, host="127.0.0.1") as server:
            for code in codes:
                script = Script(code=code, variables=(("URL", str(server.make_url("/"))),))
                try:
                    results.append(
                        await scripts.evaluate(script, (logs if logs is not None else []).append, seconds)
                    )
                except ScriptError as error:
                    results.append(str(error))
        await scripts.close()
        return results

    return asyncio.run(main())


def test_only_output_lasts():
    assert evaluate(
        "var a = 1; const b = 2; output.f = () => a + b; 0", "[a, b, output.f()].map(String)"
    ) == [
        "0",
        "undefined,undefined,3",
    ]


def test_the_globals():
    logs = []
    assert evaluate(
        "MISSING || 'default'",
        "maestro.platform + maestro.copiedText + MAESTRO_SHARD_ID",
        "json('{\"a\": 0.5}').a",
        "relativePoint(0.131, 0.5)",
        "/^\\w+@example.com$/.test(faker.internet().emailAddress())",
        "console.log('a', { b: 1 })",
        logs=logs,
    ) == ["default", "web$6.00 é1", "0.5", "14%,50%", "true", "undefined"]
    assert logs == ['a {"b":1}']


def test_http():
    posted, gone, form = evaluate(
        "http.post(URL, { headers: { A: 'b' }, body: 'é' }).body",
        "const r = http.get(URL + 'gone'); [r.ok, r.status]",
        "json(http.request(URL, { method: 'PUT', multipartForm: { name: 'Ada' } }).body).body",
    )
    assert json.loads(posted) == {"method": "POST", "body": "é", "a": "b"}
    assert gone == "false,404"
    assert 'name="name"' in form and "Ada" in form


def test_files_and_processes_are_out_of_reach(tmp_path):
    (tmp_path / "a").write_text("private")
    kinds, by_url, by_form = evaluate(
        "[typeof require, typeof std, typeof os, typeof process, typeof ask, typeof askParent]",
        f"http.get('file://{tmp_path}/a').body",
        f"http.post(URL, {{ multipartForm: {{ a: {{ filePath: '{tmp_path}/a' }} }} }}).body",
    )
    assert set(kinds.split(",")) == {"undefined"}
    assert "only http:// and https://" in by_url
    assert "cannot read files" in by_form


@pytest.mark.parametrize(
    ("code", "says"),
    [
        ("1;\noutput.a.b", "TypeError: cannot read property 'b' of undefined (line 2)"),
        ("a b", "SyntaxError"),
        ("faker.dog()", "faker.dog is not supported"),
        ("(async () => false)()", "promise"),
        ("(function f() { f() })()", "stack"),
        ("new ArrayBuffer(1e9)", "out of memory"),
    ],
)
def test_an_error_is_named_and_the_context_goes_on(code, says):
    error, after = evaluate(code, "1")
    assert says in error
    assert after == "1"


@pytest.mark.parametrize("code", ["for (;;) {}", "for (;;) try { console.log(1) } catch {}"])
def test_an_endless_script_is_stopped(code):
    assert "stopped at its limit" in evaluate(code, seconds=0.5)[0]
    assert not [
        child for child in psutil.Process().children() if "scripts/process.py" in " ".join(child.cmdline())
    ]

"""What users' programs rely on, as flat facts: Python names, commands, JSON fields and routes.

`python -m tests.surface FILE` writes those of the importable Askwell, to be frozen at a release.
"""

import contextlib
import dataclasses
import inspect
import io
import json
import shutil
import sys
import tempfile
import typing
from pathlib import Path

import typer

import askwell
from askwell.cli.main import build_app, main
from tests.web.conftest import running

FIXTURES = Path(__file__).parent / "fixtures" / "release-2c49c89"
# In order: later commands use what earlier ones did.
JSON_COMMANDS = [
    ["ask", "Where can I park?"],
    ["ask", "Where can I park?", "--explain"],
    ["check", "The car park is free for two hours."],
    ["info"],
    ["urgent"],
    ["test", "few.csv"],
    ["feedback", "Is there a lift?", "--unhelpful"],
    ["review", "queue"],
    ["review", "find", "parking"],
    ["review", "link", "Any bays?", "--to", "parking", "--editor", "Sam"],
    ["review", "no-answer", "Is there a lift?", "--editor", "Sam"],
    ["review", "undo", "1", "--editor", "Sam"],
    ["review", "decisions"],
    ["review", "trends"],
    ["review", "log"],
    ["review", "export", "--out", "pairs.csv"],
    ["review", "add-editor", "Kim"],
    ["review", "revoke-editor", "Kim"],
    ["review", "editors"],
    ["review", "privacy"],
    ["review", "purge"],
    ["calibrate", "few.csv", "--dry-run"],
    ["learn", "--rollback"],
    ["calibrate", "--reset"],
    ["remove", "flu"],
    ["index", "content"],
]
# Their keys are data, not fields.
_MAPPINGS = {"files", "metadata", "signals"}


def python_api():
    for name in askwell.__all__:
        value = getattr(askwell, name)
        yield name, True
        if not inspect.isclass(value):
            yield from _function(name, value, ())
        elif issubclass(value, Exception):
            yield from ((f"{name} is a {base.__name__}", True) for base in value.__mro__[1:-1])
        else:
            if not getattr(value, "_is_protocol", False):
                yield from _parameters(name, value)
            yield from _members(name, value, (value,))


def _parameters(path, function):
    parameters = [p for p in inspect.signature(function).parameters.values() if p.name != "self"]
    for place, parameter in enumerate(parameters):
        kind = parameter.kind.name.lower()
        position = f" {place}" if kind.startswith("positional") else ""
        yield f"{path}({parameter.name})", f"{kind}{position}, {_default(parameter.default)}"
    needed = [p.name for p in parameters if p.default is p.empty and not p.kind.name.startswith("VAR")]
    yield f"{path}() requires", " ".join(needed)


def _default(value):
    if value is inspect.Parameter.empty:
        return "no default"
    if isinstance(value, str | Path) and not Path(value).is_absolute():
        return f"default {str(value)!r}"
    return f"default {value!r}" if isinstance(value, int | float | tuple | None) else "some default"


def _function(path, function, seen):
    yield from _parameters(path, function)
    yield from _type(f"{path}()", typing.get_type_hints(function).get("return"), seen)


def _members(path, owner, seen):
    if dataclasses.is_dataclass(owner) or hasattr(owner, "_fields") or getattr(owner, "_is_protocol", False):
        for name, hint in typing.get_type_hints(owner).items():
            if not name.startswith("_"):
                yield f"{path}.{name}", True
                yield from _type(f"{path}.{name}", hint, seen)
    for name, member in inspect.getmembers(owner):
        getter = getattr(member, "fget", None) or getattr(member, "func", None)
        if name.startswith("_") or not str(getattr(getter or member, "__module__", "")).startswith("askwell"):
            continue
        if getter:
            yield f"{path}.{name}", True
            yield from _type(f"{path}.{name}", typing.get_type_hints(getter).get("return"), seen)
        elif inspect.isroutine(member):
            yield from _function(f"{path}.{name}", member, seen)


def _type(path, hint, seen):
    """A type that is not exported is known by its members, so that it may be moved or renamed."""
    if typing.get_origin(hint) is typing.Literal:
        yield from ((f"{path} may be {value!r}", True) for value in typing.get_args(hint))
    elif typing.get_args(hint):
        for part in typing.get_args(hint):
            yield from _type(path, part, seen)
    elif inspect.isclass(hint) and hint.__module__.startswith("askwell"):
        if hint.__name__ in askwell.__all__ and getattr(askwell, hint.__name__) is hint:
            yield f"{path} gives {hint.__name__}", True
        elif hint not in seen:
            yield from _members(path, hint, (*seen, hint))


def commands(path="askwell", command=None):
    command = command or typer.main.get_command(build_app())
    yield path, True
    arguments = [p for p in command.params if p.param_type_name == "argument"]
    for place, argument in enumerate(arguments):
        yield f"{path} argument {place}", "many" if argument.nargs == -1 else "one"
    for option in (p for p in command.params if p not in arguments):
        for flag in option.opts + option.secondary_opts:
            yield f"{path} {flag}", f"{'flag' if option.is_flag else 'value'}, {_default(option.default)}"
        if option.envvar:
            yield f"{path} ${option.envvar}", True
    needed = [str(arguments.index(p)) if p in arguments else p.opts[0] for p in command.params if p.required]
    yield f"{path} requires", " ".join(needed)
    for name, child in getattr(command, "commands", {}).items():
        yield from commands(f"{path} {name}", child)


def json_fields():
    with _copy_of_fixtures():
        Path("few.csv").write_text("question,entry\nWhere can I park?,parking\nIs there a lift?,none\n")
        for arguments in JSON_COMMANDS:
            with contextlib.redirect_stdout(io.StringIO()) as printed, contextlib.suppress(SystemExit):
                main([*arguments, "--json", "--library", "clinic.askwell"])
            yield from _keys(f"{' '.join(arguments)}: ", json.loads(printed.getvalue()))


def _keys(path, value):
    if isinstance(value, list):
        for item in value:
            yield from _keys(path, item)
    elif isinstance(value, dict):
        for key, item in value.items():
            yield path + key, True
            if key not in _MAPPINGS:
                yield from _keys(f"{path}{key}.", item)


def routes():
    with _copy_of_fixtures(), running(askwell.Library("clinic.askwell")) as client:
        described = client.get("/openapi.json").json()
        for method, path in [("GET", "/"), ("GET", "/desk"), ("HEAD", "/health")]:
            yield f"{method} {path} status", client.request(method, path).status_code
    schemas = described["components"]["schemas"]
    for path, methods in described["paths"].items():
        for method, operation in methods.items():
            route = f"{method.upper()} {path}"
            yield route, True
            for parameter in operation.get("parameters", []):
                yield f"{route} ?{parameter['name']}", _default(parameter["schema"].get("default"))
            for part, body in {"request": operation.get("requestBody", {}), **operation["responses"]}.items():
                schema = body.get("content", {}).get("application/json", {}).get("schema", {})
                yield from _properties(f"{route} {part}", schema, schemas, part == "request")


def _properties(path, schema, schemas, is_request):
    if "$ref" in schema:
        schema = schemas[schema["$ref"].rpartition("/")[2]]
    if is_request and "properties" in schema:
        yield f"{path} requires", " ".join(sorted(schema.get("required", [])))
    for name, part in schema.get("properties", {}).items():
        yield f"{path}.{name}", True
        yield from _properties(f"{path}.{name}", part, schemas, is_request)
    for part in [*schema.get("anyOf", []), schema.get("items"), schema.get("additionalProperties")]:
        if isinstance(part, dict):
            yield from _properties(path, part, schemas, is_request)


@contextlib.contextmanager
def _copy_of_fixtures():
    with tempfile.TemporaryDirectory() as folder:
        shutil.copytree(FIXTURES, folder, dirs_exist_ok=True)
        with contextlib.chdir(folder):
            yield


PARTS = {"python": python_api, "commands": commands, "json": json_fields, "routes": routes}

if __name__ == "__main__":
    facts = {name: dict(part()) for name, part in PARTS.items()}
    Path(sys.argv[1]).write_text(json.dumps(facts, indent=0) + "\n", encoding="utf-8")

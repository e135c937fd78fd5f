"""The pages. A result's page is its report, with the workbench's controls around it."""

import re
from contextlib import suppress
from dataclasses import fields
from pathlib import Path
from typing import Annotated, Any
from urllib.parse import urlencode

from fastapi import APIRouter, Query
from fastapi.responses import HTMLResponse, RedirectResponse, Response

from pathloom.api.call import Call
from pathloom.api.linkage_options import ExpandOptions
from pathloom.core.errors import InputError
from pathloom.core.names import fold
from pathloom.core.version import __version__
from pathloom.formats.store import REPORT
from pathloom.report.page import templates
from pathloom.web import calls, tasks
from pathloom.web.archives import AGAIN
from pathloom.web.bench import Bench, TheBench
from pathloom.web.genes_api import MOST_ADDED, Search
from pathloom.web.workspace import RESULT, Analysis

SECTIONS = {"learn": "learn", "compare": "learn", "fit": "learn", "integrate": "expand", "predict": "predict"}
FILE_POLICY = re.compile(r'<meta http-equiv="Content-Security-Policy"[^>]*>')  # it forbids asking the server
router = APIRouter(include_in_schema=False)


class Address(Search):
    map: str = ""


def _rendered(template: str, **context: Any) -> str:
    return templates(Path(__file__).parent / "templates").get_template(template).render({"section": ""} | context)


def page(template: str, status: int = 200, **context: Any) -> HTMLResponse:
    return HTMLResponse(_rendered(template, **context), status)


def _around(report: str, template: str, call: Call, **context: Any) -> HTMLResponse:
    controls = _rendered(template, command=call.command(AGAIN), python=call.python(AGAIN), **context)
    head, _, body = FILE_POLICY.sub("", report, 1).partition("</head>\n<body>")
    return HTMLResponse(f"{head}{_rendered('head.html')}</head>\n<body>{controls}{body}")


@router.get("/")
def home(bench: TheBench) -> Response:
    return page("home.html", title="Workbench", analyses=bench.workspace.all())


@router.get("/learn")
def learn() -> Response:
    return page("start.html", title="What acts on what?", section="learn", verb="learn")


@router.get("/predict")
def predict() -> Response:
    return page("start.html", title="Which pathways does it have?", section="predict", verb="predict")


@router.get("/integrate")
def integrate() -> Response:
    return page("start.html", title="Make a map of evidence", section="expand", verb="integrate")


@router.get("/analyses/{id}")
async def show_analysis(id: str, bench: TheBench) -> Response:
    analysis = bench.workspace.get(id)
    context: dict[str, Any] = {
        "title": analysis.title or "New analysis",
        "section": SECTIONS[analysis.verb],
        "analysis": analysis,
    }
    if analysis.state in ("waiting", "running"):
        return page("running.html", **context)
    context["known"] = _known_pathways(bench)
    if analysis.state != "done":
        return page("draft.html", **context, **_form(analysis, bench))
    folder = bench.workspace.path(id) / RESULT
    if analysis.pathloom_version == __version__ and (folder / REPORT).is_file():
        report = (folder / REPORT).read_text("utf-8")
    else:  # the controls expect today's report
        report = await bench.readers.ask(tasks.report, folder)
    return _around(report, "result.html", calls.call_of(analysis), **context)


def _form(analysis: Analysis, bench: Bench) -> dict[str, Any]:
    form = calls.FORMS[analysis.verb]
    return {
        "form": form,
        "defaults": {entry.name: entry.default for entry in fields(form.options)},
        "catalogs": calls.CATALOGS,
        "maps": bench.workspace.map_titles(),
    }


def _known_pathways(bench: Bench) -> dict[str, str]:
    """What can serve as a prior or a reference without an upload."""
    done = [analysis for analysis in bench.workspace.all() if (analysis.verb, analysis.state) == ("predict", "done")]
    return (
        {"core": "Textbook pathways (the core catalog)"}
        | {analysis.id: f"Pathways of {analysis.title}" for analysis in done}
        | {id: f"Map: {title}" for id, title in bench.workspace.map_titles().items()}
    )


@router.get("/expand")
async def expand(address: Annotated[Address, Query()], bench: TheBench) -> Response:
    maps = bench.workspace.maps()
    context: dict[str, Any] = {"title": "What else is in this process?", "section": "expand"}
    if not maps:
        return page("no_map.html", error="", others={}, **context)
    if not address.map:
        chosen = await _best_map(address.genes, maps, bench)
        return RedirectResponse(
            "/expand?" + urlencode(address.model_dump(exclude_defaults=True) | {"map": chosen}, True)
        )
    folder = bench.workspace.map(address.map)
    try:
        about, names, report, error = await bench.queries.ask(tasks.search, folder, address.genes, address.keywords())
    except InputError as damage:
        others = {id: title for id, (title, _) in maps.items() if id != address.map}
        return page("no_map.html", 400, error=str(damage), others=others, **context)
    context |= {
        "address": address,
        "maps": {id: title for id, (title, _) in maps.items()},
        "about": about,
        "words": [name["genes"][0]["word"] if name["status"] == "known" else name["typed"] for name in names],
        "doubts": [name for name in names if name["status"] != "known"],
        "renamed": [name for name in names if name["status"] == "known" and _is_alias(name)],
        "methods": ExpandOptions.declared()["method"].choices,
        "most_added": MOST_ADDED,
        "error": error,
    }
    if report:
        return _around(report, "expansion.html", address.call(bench.workspace.shown(folder), names), **context)
    return page("query.html", **context)


def _is_alias(name: dict[str, Any]) -> bool:
    gene = name["genes"][0]
    return {fold(gene["id"]), fold(gene["symbol"])}.isdisjoint(map(fold, name["typed"].split("|")))


async def _best_map(genes: str, maps: dict[str, tuple[str, Path]], bench: Bench) -> str:
    """The first of those that know the most of these genes."""
    known = dict.fromkeys(maps, -1)
    for id, (_, folder) in maps.items():
        with suppress(InputError):  # a damaged map comes last
            known[id] = sum(
                name["status"] == "known" for name in await bench.queries.ask(tasks.resolved, folder, genes)
            )
            if not genes:
                break
    return max(known, key=known.__getitem__)

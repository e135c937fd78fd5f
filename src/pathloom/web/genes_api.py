"""The JSON API for searching maps."""

from typing import Annotated, Any, Literal

from fastapi import APIRouter, Query, Response
from pydantic import BaseModel, Field

from pathloom.api.call import Call
from pathloom.api.linkage_options import ExpandOptions
from pathloom.web import tasks
from pathloom.web.analyses_api import attachment
from pathloom.web.bench import TheBench

MOST_ADDED, LONGEST_QUERY = 500, 200_000
router = APIRouter(prefix="/api/maps", tags=["maps"])


class Gene(BaseModel):
    id: str
    symbol: str
    word: str = Field(description="The most readable name that means this gene alone")
    description: str


class Name(BaseModel):
    typed: str
    status: Literal["known", "ambiguous", "unknown"]
    genes: list[Gene] = Field(description="Its gene, the genes that share the name, or those with a like one")
    hint: str


class Search(BaseModel):
    genes: str = Field("", max_length=LONGEST_QUERY, description="Names, divided by spaces, commas or line breaks")
    types: list[str] = Field([], description="The types of evidence to use. Default: all")
    size: int = Field(ExpandOptions.size, ge=0, le=MOST_ADDED)
    method: str = ExpandOptions.method

    def keywords(self) -> dict[str, Any]:
        chosen = {"types": self.types or None, "size": self.size, "method": self.method}
        return {name: value for name, value in chosen.items() if value != getattr(ExpandOptions, name)}

    def call(self, map_folder: str, names: list[dict[str, Any]]) -> Call:
        words = [name["genes"][0]["word"] for name in names if name["status"] == "known"]
        return Call("expand", [map_folder, words], self.keywords())


class RankedSearch(Search):
    ranked: int = Field(200, ge=0, description="How much of the ranking to return")


@router.get("")
def list_maps(bench: TheBench) -> dict[str, str]:
    """Each map's title, by its id."""
    return bench.workspace.map_titles()


@router.get("/{id}/genes")
async def complete(id: str, start: Annotated[str, Query(max_length=100)], bench: TheBench) -> list[Gene]:
    return await bench.queries.ask(tasks.completions, bench.workspace.map(id), start)


@router.get("/{id}/names")
async def resolve(id: str, genes: Annotated[str, Query(max_length=LONGEST_QUERY)], bench: TheBench) -> list[Name]:
    return await bench.queries.ask(tasks.resolved, bench.workspace.map(id), genes)


@router.get("/{id}/expand")
async def expand(id: str, search: Annotated[RankedSearch, Query()], bench: TheBench) -> Response:
    """The rows of `ranking`, `nodes`, `edges`, `edge_evidence` and `enrichment` (q up to 0.05), and the `notes`."""
    folder = bench.workspace.map(id)
    answer = await bench.queries.ask(tasks.expansion_json, folder, search.genes, search.keywords(), search.ranked)
    return Response(answer, media_type="application/json")


@router.get("/{id}/expand/download", response_class=Response)
async def download_expansion(id: str, search: Annotated[Search, Query()], bench: TheBench) -> Response:
    folder = bench.workspace.map(id)
    call = search.call(bench.workspace.shown(folder), await bench.queries.ask(tasks.resolved, folder, search.genes))
    content = await bench.queries.ask(tasks.expansion_archive, folder, call)
    return Response(content, headers=attachment("pathloom-expand.zip"))

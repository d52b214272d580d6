"""The part of Annif's REST API that cataloguing tools use. A model of texts is its one project."""

from datetime import datetime
from importlib.metadata import version
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Form, HTTPException, Query, Request
from pydantic import BaseModel, Field

from .batching import Batcher
from .follower import Follower
from .predictor import FieldError, Options
from .schema import MAX_INPUTS, MAX_TOP_K, Input, Name, Probability


class Project(BaseModel):
    project_id: str
    name: str
    language: str
    backend: dict[str, str] = {"backend_id": "pxml-ray"}
    is_trained: bool = True
    modification_time: datetime


class Limits(BaseModel):
    limit: int = Field(default=10, ge=0, le=MAX_TOP_K)
    threshold: Probability = 0.0


class SuggestForm(Limits):
    text: str = ""  # FastAPI takes an empty field for a missing one.


class Document(BaseModel):
    text: str
    document_id: Name | None = None


class Documents(BaseModel):
    documents: list[Document] = Field(max_length=MAX_INPUTS, fail_fast=True)


class Suggestion(BaseModel):
    uri: str
    label: str
    notation: None = None
    score: Probability


class Suggestions(BaseModel):
    results: list[Suggestion]


class DocumentSuggestions(Suggestions):
    document_id: str | None


def add_annif_routes(v1: APIRouter, follower: Follower, batcher: Batcher) -> None:
    settings = follower.settings
    tagged: dict[str, Any] = {"tags": ["Annif"]}

    def projects() -> list[Project]:
        predictor, name = follower.predictor, settings.project or settings.name
        if predictor.model.kind != "texts":
            return []
        return [Project(project_id=name, name=name, language=settings.language, modification_time=predictor.loaded_at)]

    async def named_project(project_id: str) -> Project:
        for project in projects():
            if project.project_id == project_id:
                return project
        raise HTTPException(404, f"Project '{project_id}' not found")

    async def suggestions(texts: list[Input], limits: Limits) -> list[list[Suggestion]]:
        options = Options(top_k=max(limits.limit, 1), min_probability=limits.threshold)
        answers = await batcher.answer(follower.predictor, texts, options)
        return [_likeliest_first(answer)[: limits.limit] for answer in answers]

    @v1.get("/", **tagged)
    async def api_info() -> dict[str, str]:
        return {"title": "pxml-ray", "version": version("pxml-ray")}

    @v1.get("/projects", **tagged)
    async def list_projects() -> dict[str, list[Project]]:
        return {"projects": projects()}

    @v1.get("/projects/{project_id}", **tagged)
    async def show_project(project: Annotated[Project, Depends(named_project)]) -> Project:
        return project

    @v1.post("/projects/{project_id}/suggest", dependencies=[Depends(named_project)], **tagged)
    async def suggest(form: Annotated[SuggestForm, Form()], request: Request) -> Suggestions:
        if "text" not in await request.form():
            raise FieldError(("text",), "Send a form with the field text")
        return Suggestions(results=(await suggestions([form.text], form))[0])

    @v1.post("/projects/{project_id}/suggest-batch", dependencies=[Depends(named_project)], **tagged)
    async def suggest_batch(body: Documents, limits: Annotated[Limits, Query()]) -> list[DocumentSuggestions]:
        found = await suggestions([document.text for document in body.documents], limits)
        return [
            DocumentSuggestions(results=results, document_id=document.document_id)
            for results, document in zip(found, body.documents, strict=True)
        ]


def _likeliest_first(answer: dict[str, Any]) -> list[Suggestion]:
    """Annif's scores lie between 0 and 1 and fall, which is true of our probabilities once sorted."""
    found = zip(answer["labels"], answer.get("names", answer["labels"]), answer["probabilities"], strict=True)
    results = [Suggestion(uri=label, label=name, score=probability) for label, name, probability in found]
    return sorted(results, key=lambda result: -result.score)

"""Stores weights that were fitted elsewhere, from the folder that Spark wrote them to."""

import json
from dataclasses import replace
from pathlib import Path
from typing import Any

from uusql.core.errors import InputError
from uusql.engines.session import Session
from uusql.graph.quoting import Sql, exact_path
from uusql.graph.render import render
from uusql.models.settings import layered
from uusql.store.meta import Meta
from uusql.tasks.live import Live
from uusql.tasks.train import Fit, event_count

ABOUT = "_uusql"
"""Within a folder of weights, this one says how they were fitted. It is written last."""


def store_weights(live: Live, folder: Path) -> None:
    """The settings of the fit are stored with them, since no others would use them."""
    about, database = _about(folder), live.database
    count = about.pop("weights")
    with database.writing(), live.reading() as dataset:
        model, values, _ = json.loads(about["signature"])
        meta = database.meta
        stored = layered(meta.stored_settings, {"model": model})
        now = replace(meta, stored_settings=stored).settings()
        stored = layered(stored, {name: new for name, new in values.items() if new != now[name]})
        settings = replace(meta, stored_settings=stored).settings()
        if dataset.signature(settings) != about["signature"]:
            raise InputError("weights_of_other_formulas", path=folder)
        # A file that holds only some of the events has not fallen behind its weights.
        about |= {"table": settings.family.fitted}
        about["events"] = min(about["events"], event_count(dataset))
        paths = [exact_path(path) for path in folder.glob("part-*.parquet")]
        given = Sql(f"({render('ingest/parquet', paths=paths, added={})})")
        rows = render("store/given_weights", given=given, text_items=meta.facts.text_items)

        def change(session: Session, old: Meta | None) -> Meta:
            if not paths or session.value(f"SELECT count(*) FROM {given}") != count:
                raise InputError("not_weights", path=folder)
            if not session.value(f"SELECT 1 FROM ({rows}) SEMI JOIN ratings USING (item_id)"):
                raise InputError("weights_of_other_items", path=folder)
            new = replace(old or meta, stored_settings=stored)
            return Fit(Sql(f"({rows})"), about).store(session, new)

        database.change(change, ("other",))


def _about(folder: Path) -> dict[str, Any]:
    try:
        text = "".join(path.read_text("utf-8") for path in (folder / ABOUT).glob("part-*"))
        about = json.loads(text)
        return {key: about[key] for key in ("signature", "fitted_at", "events", "weights")}
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise InputError("not_weights", path=folder) from error

"""Changes the stored settings."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from uusql.core.progress import Progress
from uusql.models.settings import layered, normalized, resolve, setting_name
from uusql.tasks import checks, train
from uusql.tasks.live import Live


def configure(
    live: Live, options: Mapping[str, Any], reset: list[str] | None, progress: Progress
) -> None:
    """Store settings, after resetting those named in `reset`; an empty list resets them all.

    Settings that call for other weights are stored together with those.
    """
    database = live.database
    if options.get("repeats_where"):
        database.need_views()
    with database.writing(), live.reading() as dataset:
        meta = database.meta
        dropped = set(meta.stored_settings) if reset == [] else set(map(setting_name, reset or []))
        kept = {name: value for name, value in meta.stored_settings.items() if name not in dropped}
        settings = resolve(kept, options, has_ratings=meta.facts.has_ratings)
        checks.check_settings(dataset, settings, normalized(options))
        checks.check_conditions(dataset, settings)
        stored = layered(kept, options)
        if settings.family.fitted and not dataset.has_weights_for(settings):
            train.train(live, progress, stored)
        else:
            database.change(lambda _, old: replace(old or meta, stored_settings=stored), ())

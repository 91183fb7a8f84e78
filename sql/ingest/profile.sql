-- The one row says what the input holds, so that it can be refused before anything is written.
{% import 'ingest/cells.sql' as cells %}
SELECT
    count(*) AS row_count,
    count(fault) AS faults,
    count(CASE WHEN fault = 5 THEN 1 END) AS bad_times,
    count(CASE WHEN fault IS NULL AND is_empty THEN 1 END) AS empty,
    min(CASE WHEN fault IS NULL AND NOT is_empty THEN rating END) AS lowest,
    max(CASE WHEN fault IS NULL AND NOT is_empty THEN rating END) AS highest,
    {% for role in ('user', 'item', 'order') %}
    {% if role in columns and columns[role].kind == 'text' %}
    max(CASE WHEN fault IS NULL THEN {{ cells.id_form(role ~ '_cell') }} END) AS {{ role | safe }}_form,
    {% else %}
    0 AS {{ role | safe }}_form,
    {% endif %}
    {% endfor %}
    {% if columns[amount].kind == 'text' %}
    max({{ cells.mark_evidence(amount ~ '_cell', ',') }}) AS commas,
    max({{ cells.mark_evidence(amount ~ '_cell', '.') }}) AS points,
    {% else %}
    0 AS commas,
    0 AS points,
    {% endif %}
    count(CASE WHEN is_total AND fault IS NULL THEN 1 END) AS totals,
    count(CASE WHEN fault IS NULL AND NOT is_empty AND rating IS NULL THEN 1 END) AS unratings,
    {% set is_return = 'coalesce(quantity <= 0, FALSE)' | safe if 'quantity' in columns else false %}
    {% if is_log %}
    count(CASE WHEN fault IS NULL AND NOT is_empty AND NOT {{ is_return }} AND user_cell IS NULL THEN 1 END) AS guests,
    count(CASE WHEN fault IS NULL AND NOT is_empty AND {{ is_return }} THEN 1 END) AS returns,
    {% else %}
    0 AS guests,
    0 AS returns,
    {% endif %}
    {% if 'event' in columns and columns.event.kind == 'text' %}
    count(CASE WHEN lower(event_cell) IN {{ returning }} AND NOT {{ is_return }} THEN 1 END) AS unsigned_returns,
    {% else %}
    0 AS unsigned_returns,
    {% endif %}
    {% if 'money' in columns %}
    count(CASE WHEN {{ cells.is_negative('money_cell') }} AND NOT {{ is_return }} THEN 1 END) AS paid_back,
    {% else %}
    0 AS paid_back,
    {% endif %}
    count(rated_at) AS dated,
    min(epoch) AS first_epoch,
    max(epoch) AS last_epoch,
    count(day_first) AS day_first,
    count(month_first) AS month_first,
    count(coalesce(day_first, month_first)) AS local_dates,
    count(CASE WHEN day_first <> month_first THEN 1 END) AS two_way_dates
FROM ({{ rows }}) AS parsed

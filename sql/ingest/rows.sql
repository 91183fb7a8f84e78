-- One row is a row of the input, parsed, with what is wrong with it, if anything.
{% import 'ingest/cells.sql' as cells %}
WITH texts AS (
    SELECT
        {% for role, column in columns.items() %}
        {% if column.kind == 'text' and role in ('user', 'order') and is_log %}
        -- A database exports a gap as NULL. All guests must not become one customer, nor their lines one order.
        {% set text = cells.cleaned(column.sql, padded) %}
        {% set id = cells.cleaned_id(column.sql, padded) if role == 'user' else text %}
        CASE WHEN NOT {{ cells.is_placeholder(text) }} THEN {{ id }} END AS {{ role | safe }}_cell,
        {% elif column.kind == 'text' and role in ('user', 'item') %}
        {{ cells.cleaned_id(column.sql, padded) }} AS {{ role | safe }}_cell,
        {% elif column.kind == 'text' %}
        {{ cells.cleaned(column.sql, padded) }} AS {{ role | safe }}_cell,
        {% else %}
        {{ column.sql }} AS {{ role | safe }}_cell,
        {% endif %}
        {% endfor %}
        {{ position }} AS position
    FROM {{ source }} AS source
),

numbers AS (
    SELECT
        *,
        {% for role, column in columns.items() if role in ('rating', 'quantity') %}
        {% if column.kind == 'text' and role == 'quantity' %}
        {{ cells.signed_number('quantity_cell', decimal) }} AS quantity,
        {% elif column.kind == 'text' %}
        {{ cells.number(role ~ '_cell', decimal) }} AS {{ role | safe }},
        {% else %}
        CAST({{ role | safe }}_cell AS DOUBLE) AS {{ role | safe }},
        {% endif %}
        {% endfor %}
        {% if columns.time.kind == 'time' %}
        CAST(NULL AS DOUBLE) AS epoch
        {% elif columns.time.kind == 'text' %}
        {{ as_double('time_cell') }} AS epoch
        {% else %}
        CAST(time_cell AS DOUBLE) AS epoch
        {% endif %}
    FROM texts
    -- A blank row is no row, and neither is the header again, where files were joined.
    WHERE
        NOT ({{ blank }})
        {% for role, name in header.items() %}
        {{ 'AND NOT coalesce(' | safe if loop.first else 'AND' | safe }} {{ role | safe }}_cell = {{ name }}{{ ', FALSE)' | safe if loop.last else '' | safe }}
        {% endfor %}
),

times AS (
    SELECT
        *,
        {% if worded_times %}
        {# Taking a date apart is slow, and an ISO date needs none of it. #}
        {% set may_be_local = "epoch IS NULL AND time_cell NOT LIKE '____-__-%'" | safe %}
        CASE WHEN {{ may_be_local }} THEN {{ cells.local_micros('time_cell', 1) }} END AS day_first,
        CASE
            WHEN {{ may_be_local }} AND time_cell NOT LIKE '%.%.%'
                THEN {{ cells.local_micros('time_cell', 2) }}
        END AS month_first,
        {% else %}
        CAST(NULL AS BIGINT) AS day_first,
        CAST(NULL AS BIGINT) AS month_first,
        {% endif %}
        {% if columns.time.kind == 'time' %}
        {{ to_micros('time_cell') }} AS micros,
        {% else %}
        CASE
            {% if time_form == 'compact' %}
            WHEN epoch IS NOT NULL
                THEN coalesce({{ cells.compact_micros('epoch') }}, {{ cells.epoch_micros('epoch') }})
            {% elif time_form == 'serial' %}
            -- A spreadsheet counts days from 30 December 1899.
            WHEN epoch IS NOT NULL THEN CAST(round((epoch - 25569) * 86400) AS BIGINT) * 1000000
            {% else %}
            WHEN epoch IS NOT NULL THEN {{ cells.epoch_micros('epoch') }}
            {% endif %}
            {% if worded_times %}
            -- Go names the zone after its offset, as in +0100 CET.
            WHEN time_cell LIKE '____-%:__% _____ %' AND {{ matches('time_cell', ' [+-]\\d{4} [^ ]+$') }}
                THEN {{ iso_micros("regexp_replace(time_cell, ' [^ ]+$', '')") }}
            WHEN {{ matches('time_cell', '^\\d{4}[/-]') }} THEN {{ iso_micros('time_cell') }}
            WHEN {{ matches('time_cell', '[A-Za-z]{3}') }} THEN {{ worded_micros('time_cell') }}
            {% endif %}
        END AS micros,
        {% endif %}
        {% if missing %}
        coalesce(
            CAST(rating_cell AS STRING) IN ({{ missing }})
            {% if missing_numbers %} OR rating IN ({{ missing_numbers }}){% endif %},
            FALSE
        ) AS is_missing
        {% else %}
        FALSE AS is_missing
        {% endif %}
    FROM numbers
),

dated AS (
    SELECT
        *,
        {{ from_micros('coalesce(micros, ' ~ date_readings ~ ')') }} AS rated_at
    FROM times
)

SELECT
    *,
    {% for role, column in columns.items() if role in ('user', 'item', 'order') and column.kind == 'text' %}
    {{ cells.names_total(role ~ '_cell', totals) }} OR
    {% endfor %}
    FALSE AS is_total,
    -- Only a dated row with an empty rating takes a rating back.
    is_missing OR (rating_cell IS NULL AND rated_at IS NULL) AS is_empty,
    CASE
        {% if not is_log %}
        WHEN user_cell IS NULL THEN 1
        {% endif %}
        WHEN item_cell IS NULL THEN 2
        {% for role, column in columns.items() if role in ('user', 'item', 'order') and column.kind == 'text' %}
        WHEN {{ cells.is_cut_short(role ~ '_cell') }} THEN 6
        {% if role != 'order' %}
        WHEN {{ cells.is_error(role ~ '_cell') }} OR {{ cells.is_placeholder(role ~ '_cell') }}
            THEN {{ 8 if role == 'user' else 9 }}
        {% endif %}
        {% endfor %}
        WHEN is_missing THEN NULL
        WHEN rating_cell IS NOT NULL AND NOT coalesce(abs(rating) < 1e100, FALSE) THEN 3
        {% if 'quantity' in columns %}
        WHEN quantity_cell IS NOT NULL AND NOT coalesce(abs(quantity) < 1e100, FALSE) THEN 7
        {% endif %}
        {% if scale %}
        WHEN rating NOT BETWEEN {{ scale[0] }} AND {{ scale[1] }} THEN 4
        {% endif %}
        WHEN
            time_cell IS NOT NULL AND rated_at IS NULL
            {% if missing %} AND CAST(time_cell AS STRING) NOT IN ({{ missing }}){% endif %}

            THEN 5
    END AS fault
FROM dated

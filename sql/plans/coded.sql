-- The rows of {{ rows.name | safe }}, with codes in place of ids.
SELECT
    {% for column in rows.columns %}
    {% if column == 'user_id' and askers %}
    askers.user_id
    {%- elif column in ids %}
    {{ column | safe }}_codes.code AS {{ column | safe }}
    {%- else %}
    step.{{ column | safe }}
    {%- endif %}{% if is_votes or not loop.last %},{% endif %}

    {% endfor %}
    {% if is_votes %}
    item_id_codes.tier
    {% endif %}
FROM {{ rows }} AS step
{% for column in ids %}
{% if column == 'user_id' and askers %}
INNER JOIN {{ askers }} AS askers ON step.user_id = askers.stored_id
{% else %}
INNER JOIN {{ codes[loop.index0] }} AS {{ column | safe }}_codes ON step.{{ column | safe }} = {{ column | safe }}_codes.id
{% endif %}
{% endfor %}
{% if is_votes and rows.joined_by == 'user_id' %}
-- A user's rows are adjacent, which makes joins quick.
{{ clustered_by('user_id', 'user_id_codes.code, item_id_codes.code') }}
{% elif is_votes %}
-- An item's rows are adjacent, which makes joins quick, and a scan can skip a tier.
{{ clustered_by('item_id', 'item_id_codes.tier, item_id_codes.code') }}
{% endif %}

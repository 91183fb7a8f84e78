{# What follows IN, for one id or a list of them. A filter by one value reaches further than by a list. #}
{% set id = as_id('id' if is_list else ids, text_users if side == 'user' else text_items) | replace('\n', ' ') %}
{% if is_list %}list_transform({{ ids }}, lambda id: {{ id }}){% else %}({{ id }}){% endif %}

-- One row is a pair from a file, in the file's order.
SELECT
    position,
    CAST(user_id AS {{ id_type(text_users or file_text_users) }}) AS shown_user,
    CAST(item_id AS {{ id_type(text_items or file_text_items) }}) AS shown_item,
    {% for kind, is_text, file_text in [
        ('user', text_users, file_text_users), ('item', text_items, file_text_items)
    ] %}
    {% if is_text or file_text %}
    {{ as_id('pairs.' ~ kind ~ '_id', is_text) }} AS {{ kind | safe }}_id,
    {% else %}
    pairs.{{ kind | safe }}_id,
    {% endif %}
    {% endfor %}
    rating
FROM ({{ events }}) AS pairs

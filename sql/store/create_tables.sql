-- What a table lacks here, such as its defaults, it gets as any altered table does: by reshaping.
CREATE OR REPLACE TABLE ratings (
    {% if facts.has_ratings %}
    user_id {{ id_type(facts.text_users) }} NOT NULL,
    {% else %}
    user_id {{ id_type(facts.text_users) }},
    {% endif %}
    item_id {{ id_type(facts.text_items) }} NOT NULL,
    rating DOUBLE CHECK (isfinite(rating)),
    rated_at TIMESTAMP
);

DROP TABLE IF EXISTS uusql_history;

CREATE TABLE IF NOT EXISTS uusql_meta (
    name VARCHAR,
    value VARCHAR
);
COMMENT ON TABLE uusql_meta IS 'uusql: The format version and the stored settings.';

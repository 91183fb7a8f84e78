CREATE OR REPLACE TABLE ratings (
    user_id {{ id_type(text_users) }} NOT NULL,
    item_id {{ id_type(text_items) }} NOT NULL,
    rating DOUBLE CHECK (isfinite(rating)),
    rated_at TIMESTAMP DEFAULT make_timestamp(epoch_us(now()))
);
COMMENT ON TABLE ratings IS 'uusql: One row is a rating; a null rating is an un-rating. Times are UTC.';

CREATE TABLE IF NOT EXISTS items (
    item_id {{ id_type(text_items) }},
    title VARCHAR
);

CREATE TABLE IF NOT EXISTS uusql_meta (
    name VARCHAR,
    value VARCHAR
);
COMMENT ON TABLE uusql_meta IS 'uusql: The format version and the stored settings.';

CREATE TABLE IF NOT EXISTS uusql_receipts (
    key_hash UBIGINT NOT NULL,
    events_hash UBIGINT NOT NULL
);
COMMENT ON TABLE uusql_receipts IS 'uusql: One row is a recent request, whose events must not be added twice.';

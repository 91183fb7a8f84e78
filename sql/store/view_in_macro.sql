{# A macro's names are looked up in the caller's database. So that it works on an attached file, it
   takes the prefix from its own call, as in rec.recommend(320), unless `db` names one. #}
query_table(coalesce(db || '.', regexp_extract(CASE WHEN current_query_id() < 1e18 THEN current_query() END, '(?i)((?:\w+|"[^"]+")\.)(?:main\.)?this_macro\s*\(', 1), '') || {{ name }})

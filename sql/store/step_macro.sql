{# EXPORT DATABASE writes macros first, and then views in the order of their names, so that a view
   which reads a later one could not be imported. Such a read goes through this macro. It is just the
   view, except to a CREATE VIEW statement, which needs only its columns. #}
{% set statement %}CASE WHEN current_query_id() < 1e18 THEN current_query() END{% endset %}
{% set stub %}SELECT {% for column, kind in columns %}NULL::{{ kind | safe }} AS "{{ column | safe }}", {% endfor %}WHERE error('run this apart from CREATE VIEW'){% endset %}
CREATE OR REPLACE MACRO uusql_{{ name | safe }}(view_name := {{ name }}) AS TABLE
FROM query(CASE
    WHEN regexp_matches({{ statement }}, '^\s*CREATE VIEW ') THEN {{ stub.unescape() }}
    ELSE 'FROM ' || view_name
END)

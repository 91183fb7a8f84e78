{# Unlike a semi join, this one tells the planner how narrow the range of ids is. #}
SELECT step.* FROM {{ rows }} AS step INNER JOIN {{ ids }} AS wanted ON step.{{ column }} = wanted.{{ key }}

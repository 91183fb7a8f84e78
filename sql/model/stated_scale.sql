-- The one row is the rating scale that was stated, in place of the lowest and highest rating.
SELECT
    {{ scale[0] }} AS lowest,
    {{ scale[1] }} AS highest

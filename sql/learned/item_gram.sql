-- One row is two items that share a user, with G: the summed weight of the users who have both.
{{ declare(key=['item_id', 'neighbor_id'], columns=['together'], neighbors='item_id') }}
SELECT mine.item_id, theirs.item_id AS neighbor_id, sum(mine.user_weight) AS together
FROM {{ looked_up(ref('fitted_histories'), 'user_id') }} AS theirs
INNER JOIN {{ own('fitted_histories') }} AS mine USING (user_id)
GROUP BY mine.item_id, theirs.item_id

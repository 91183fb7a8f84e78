-- One row is a subject of this block.
SELECT * FROM {{ subjects }} AS subjects WHERE position BETWEEN {{ first }} AND {{ last }}

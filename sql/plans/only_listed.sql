SELECT * FROM {{ rows }} AS step WHERE {% if ids %}{{ column }} IN {{ ids }}{% else %}FALSE{% endif %}

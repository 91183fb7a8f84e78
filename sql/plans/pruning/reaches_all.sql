SELECT *, {{ top_tier }} AS reach FROM {{ similar }} AS near

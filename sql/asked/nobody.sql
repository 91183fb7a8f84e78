SELECT {{ nobody(text_users) }} AS user_id

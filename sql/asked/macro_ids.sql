list_transform({{ ids }}, lambda id: {{ as_id('id', text_users if side == 'user' else text_items) | replace('\n', ' ') }})

"""What people call their columns."""

import re
import unicodedata

# In each line the names before a bar are preferred to those after it.
_NAMES = {
    "user": """user usr uid customer cust client reviewer member visitor buyer shopper person rater
        reader listener viewer player student respondent critic subscriber kunde kunden benutzer
        nutzer utilisateur usuario cliente utente gebruiker klant
        | who account session profile author
        email customeremail""",
    "item": """parentasin | item iid movie film book isbn asin product prod sku article song track
        game anime joke business recipe video show course app news place restaurant hotel beer wine
        stock artikel produkt produit articulo producto pelicula prodotto
        | what artist album content
        page title titel titre titulo""",
    "rating": """rating ratings userrating bookrating movierating itemrating starrating overall
        stars bewertung calificacion valoracion valutazione beoordeling myrating yourrating | score
        reviewscore rate star grade vote note nota voto sterne value preference""",
    "time": """timestamp unixreviewtime ratedat unixtime zeitstempel | datetime date ts datum fecha
        when | time zeit""",
    "quantity": """quantity qty lineitemquantity orderquantity quantityordered playcount plays menge
        quantite cantidad quantita aantal | units count clicks views listens anzahl""",
    "order": """order invoice basket receipt bestell bestellung rechnung rechnungs commande pedido
        | transaction cart""",
    "event": """event eventtype eventname behavior behaviortype behaviour interactiontype actiontype
        | action interaction""",
    "title": """productname itemname lineitemname producttitle itemtitle artikelname | description
        productdescription itemdescription bezeichnung artikelbezeichnung | title""",
    # Numbers that stand beside purchases and clicks, and are no ratings.
    "other": """id index row unnamed0 price unitprice amount total cost revenue discount orderline
        duration weight year age zip postcode store category preis betrag prix precio""",
}
_RANKS = {
    role: {name: rank for rank, group in enumerate(names.split("|")) for name in group.split()}
    for role, names in _NAMES.items()
}
_ID_ENDING = re.compile(r"(id|idx|no|nr|num|number|nummer|code|key|ref)$")
TITLES = ("title", "movietitle", "booktitle", "name", "productname", "itemname", "titel", "titre")


def plain(name: str) -> str:
    """`Book-Rating`, `rating:float` and `Rating (1-5)` without their decoration."""
    name = re.sub(r":(token|float)\w*$|\(.*\)", "", name.strip().lower())
    return re.sub(r"[^a-z0-9]", "", unicodedata.normalize("NFKD", name))


def rank(name: str, role: str) -> tuple[int, int] | None:
    """How well a column's name fits a role; the lower the better, and None for not at all."""
    name, ranks = plain(name), _RANKS[role]
    if role in ("rating", "time", "quantity", "event", "title"):
        if role == "time" and name not in ranks and re.search(_ANY_TIME, name):
            return 1, 1
        return (ranks[name], 0) if name in ranks else None
    # An id is preferred to a bare noun, and that to a name.
    stems = (_ID_ENDING.sub("", name).removeprefix("id"), name, name.removesuffix("name"))
    for form, stem in enumerate(stems):
        if stem in ranks and (form or stem != name):
            return ranks[stem] + (2 if form == 2 else 0), form
    return None


_ANY_TIME = (
    r"(?<!birth)(?<!release)(?<!up)(date|datum|timestamp)$|^date|(ed(at|on)|(event|review)time)$"
)


def roles(cells: list[str]) -> set[str]:
    """The roles that a row names, if it is a header."""
    wanted = ("user", "item", "rating", "time")
    return {role for role in wanted for cell in cells[:100] if rank(cell, role)}


def heads_items(cells: list[str]) -> bool:
    """Whether a row names both an id and a title."""
    titles = [cell for cell in cells[:100] if plain(cell) in TITLES]
    others = [cell for cell in cells[:100] if cell not in titles]
    return bool(titles) and any(plain(cell) == "id" or rank(cell, "item") for cell in others)


def is_number(cell: str) -> bool:
    return re.fullmatch(r"[+-]?(\d+([.,]\d*)?|[.,]\d+)(e[+-]?\d+)?", cell, re.I) is not None

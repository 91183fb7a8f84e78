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
        stockcode stockid stockno artikel produkt produit articulo producto pelicula prodotto
        | what artist album content
        page title titel titre titulo""",
    "rating": """rating ratings userrating bookrating movierating itemrating starrating overall
        stars bewertung calificacion valoracion valutazione beoordeling myrating yourrating | score
        reviewscore rate star grade vote note nota voto sterne value preference""",
    "time": """timestamp unixreviewtime ratedat unixtime zeitstempel | datetime date ts datum fecha
        when | time zeit""",
    "quantity": """quantity qty playcount plays menge quantite cantidad quantita aantal
        | units count clicks views listens anzahl""",
    "order": """order invoice basket receipt bestell bestellung rechnung rechnungs commande pedido
        | transaction cart""",
    "event": """event eventtype eventname behavior behaviortype behaviour interactiontype actiontype
        feedbacktype transactiontype | action interaction type""",
    "title": """productname itemname lineitemname producttitle itemtitle artikelname | description
        productdescription itemdescription bezeichnung artikelbezeichnung | title""",
    "money": """amount total linetotal lineamount netamount totalamount totalprice revenue sales
        betrag umsatz montant importe | price unitprice lineitemprice preis prix precio""",
    # Numbers that stand beside purchases and clicks, and are no ratings.
    "other": """id index row unnamed0 cost discount orderline duration weight year age zip postcode
        store category shipping tax taxes""",
}
_RANKS = {
    role: {name: rank for rank, group in enumerate(names.split("|")) for name in group.split()}
    for role, names in _NAMES.items()
}
_ID_ENDING = re.compile(r"(id|idx|no|nr|num|number|nummer|code|key|ref)$")
TITLES = ("title", "movietitle", "booktitle", "name", "productname", "itemname", "titel", "titre")
_PREFIXED_IDS = {"user": r"(user|customer)id$", "item": r"(sku|asin|isbn|productid)$"}
TOTALS = (
    *("total", "totals", "grand total", "subtotal", "sum", "average", "avg", "mean", "median"),
    *("count", "summe", "gesamt", "gesamtergebnis", "mittelwert", "durchschnitt", "anzahl"),
    *("moyenne", "somme", "totale", "totaal", "promedio"),
)
"""The labels of a spreadsheet's rows and columns of totals."""
_SUMMARY = re.compile(
    rf"(overall|row|column|user|item)?({'|'.join(TOTALS).replace(' ', '')}|std|stde?v|"
    r"stddev|standarddeviation|variance|minimum|maximum|n|no|num|number)(of)?"
    r"(ratings?|rated|scores?|votes)?|rated|(class|group|film|movie)(average|avg|mean|median|total)"
)
_TRAIT = re.compile(r"sex|gender|age(group|range)?|zip(code)?|occupation|year|price|timestamp")
_ITEM_TRAIT = re.compile(
    r"(product|item)?(kind|type|category|categories|genres?|tags?|brand|vendor|supplier|status|"
    r"colou?r|size|department|url|image|instock|available)"
)


def plain(name: str) -> str:
    """`Book-Rating`, `rating:float` and `Rating (1-5)` without their decoration."""
    name = re.sub(r":(token|float)\w*$|\(.*\)", "", name.strip().lower())
    return re.sub(r"[^a-z0-9]", "", unicodedata.normalize("NFKD", name))


def rank(name: str, role: str) -> tuple[int, int] | None:
    """How well a column's name fits a role; the lower the better, and None for not at all."""
    name, ranks = plain(name), _RANKS[role]
    if role in ("rating", "time", "quantity", "event", "title", "money"):
        if role == "time" and name not in ranks and re.search(_ANY_TIME, name):
            return 1, 1
        if role == "quantity" and name not in ranks and re.fullmatch(_ANY_QUANTITY, name):
            return 0, 1
        return (ranks[name], 0) if name in ranks else None
    # An id is preferred to a bare noun, and that to a name.
    stems = (_ID_ENDING.sub("", name).removeprefix("id"), name, name.removesuffix("name"))
    for form, stem in enumerate(stems):
        if stem in ranks and (form or stem != name):
            return ranks[stem] + (2 if form == 2 else 0), form
    # As in "Lineitem sku".
    return (1, 3) if role in _PREFIXED_IDS and re.search(_PREFIXED_IDS[role], name) else None


def hints_at(name: str, role: str) -> bool:
    """Whether a part of a column's name fits a role."""
    return any(word in plain(name) for word in _RANKS[role] if len(word) > 2)


def is_summary(label: str) -> bool:
    """Like "Mean" or "Number of ratings". "N" and "No" may well be names."""
    return len(plain(label)) > 2 and _SUMMARY.fullmatch(plain(label)) is not None


def is_trait(label: str) -> bool:
    """What a sheet may say of a user or an item, beside the ratings."""
    is_question = re.match(r"(is|has)(_|[A-Z])", label)
    return bool(is_question or _TRAIT.fullmatch(plain(label)))


def is_item_trait(name: str) -> bool:
    """A column of words in an items file that holds no titles."""
    return _ITEM_TRAIT.fullmatch(plain(name)) is not None


_ANY_TIME = (
    r"(?<!birth)(?<!release)(?<!up)(date|datum|timestamp)$|^date|(ed(at|on)|(event|review)time)$"
)


_ANY_QUANTITY = (
    r"(net|total|order|ordered|line|item|lineitem|product|sales)?(quantity|qty)"
    r"(ordered|purchased|sold|invoiced)?"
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


def are_codes(ids: list[str]) -> bool:
    """Whether most ids have digits, so that one like "Total" among them is surely no id."""
    return sum(bool(re.search(r"\d", each) or is_summary(each)) for each in ids) >= 0.7 * len(ids)


def is_fraction(cell: str) -> bool:
    return re.fullmatch(r"-?\d+[.,]\d*[1-9]0*", cell) is not None


def is_number(cell: str) -> bool:
    return re.fullmatch(r"[+-]?(\d+([.,]\d*)?|[.,]\d+)(e[+-]?\d+)?", cell, re.I) is not None

"""The rules by name. Those of `owner` say whose a listing is, and the others its state."""

RULES = {
    "owner.match": "A listing is a subscriber's if the name, the age, and an address or phone fit.",
    "owner.namesake": "The same name and age, with no address or phone of theirs, is someone else.",
    "owner.generation": "An age fits if it is at most two years out, so a parent's does not.",
    "owner.household": "Another given name at the same address is someone else.",
    "owner.spelling": "A name fits in any order and letter case, without accents, or with a slip.",
    "owner.former-name": "A former family name fits as the present one does.",
    "owner.former-address": "A former address fits as the present one does.",
    "owner.phone": "The subscriber's phone is enough where the address is unknown.",
    "removal.pages": "A listing is removed once its pages are gone, with or without a reply.",
    "removal.replies": "A confirmation or a refusal says nothing about what the site shows.",
    "removal.views": "A listing is removed only when it is gone from every view.",
    "removal.sisters": "A removal from one site says nothing about its sister site.",
    "page.down": "A page that fails or is blocked leaves its view as it was last seen.",
    "page.notice": "A page is gone with status 404 or 410, or with the site's no-record text.",
    "return.same-url": "A removed listing that shows again in any view is back.",
    "return.new-url": "A new listing is back if its site had removed one of the same subscriber.",
}
